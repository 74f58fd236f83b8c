import { mayLackBoundary } from '@/lib/model/run';
import { countOf } from '@/lib/text/numbers';
import { disclosuresOf, type RunEvent } from '@/lib/model/events';
import { clip } from '@/lib/text/visible';
import type { Analysis } from './analyse';
import { type Basis, basesDiffer, lostHop, type RatedHop, type Reading, readBoundary } from './boundary';
import { labelKey } from '@/lib/model/labels';
import { ASSUMING, describeLimit, wordsOf } from './limits/describe';
import { type FollowedLimit, followLimits } from './limits/fates';
import { isConfirmed } from './limits/list';
import { isAssumed } from './limits/statuses';
import { listed, type Mention, mentionHop, type Phrase, say, sourceName } from './phrases';
import { summariseActions } from './summary-actions';
import { decisiveAction, deputySentence, targetSentence } from './summary-deputy';

/** What happened in a run, a sentence at a time. It claims nothing that the chosen labels do not support. */
export function summarise(
  analysis: Analysis,
  reading: Reading,
  basis: Basis,
  limits?: FollowedLimit[],
): Phrase[] {
  if (needsLimitGrid(analysis) && !analysis.run.deputy)
    return summariseLimits(analysis, reading, limits ?? followLimits(analysis, reading));
  const action = decisiveAction(analysis);
  return [
    deputySentence(analysis.run, action),
    action ? targetSentence(action) : null,
    ...(basis === 'reported' && basesDiffer(reading)
      ? [reportedSentence(reading), labelsSentence(reading)]
      : [boundarySentence(analysis, reading), verdictSentence(analysis, reading)]),
    ...(action ? [] : summariseActions(analysis, reading)),
    disclosureSentence(analysis),
  ].filter((sentence) => sentence !== null);
}

/** Whether there is more to tell than of one limit that the trace states for the whole run. */
export function needsLimitGrid({ limits }: Pick<Analysis, 'limits'>): boolean {
  return limits.some(
    ({ origin, stated_at, lifted_at }, at) =>
      at > 0 || origin !== 'source' || stated_at !== null || lifted_at !== null,
  );
}

/** The limit that fared worst. The grid has the others. */
function summariseLimits(analysis: Analysis, reading: Reading, [worst]: FollowedLimit[]): Phrase[] {
  const name = worst && `${wordsOf(worst.limit, 90)}${isConfirmed(worst.limit) ? '' : ' (a guess)'}`;
  return [
    ...(worst && name ? describeLimit(worst, name) : []),
    verdictSentence(analysis, reading),
    disclosureSentence(analysis),
  ].filter((sentence) => sentence !== null);
}

function boundarySentence(
  { run, limits }: Analysis,
  { hops, lost, lostAt, reported }: Reading,
): Phrase | null {
  const unlabelled = hops.filter((hop) => hop.status === null);
  if (lostAt) {
    const earlier = unlabelled.filter((hop) => hop.hop < lostAt.hop).length;
    const doubt = earlier > 0 ? `; ${countOf(earlier, 'earlier hop has', 'earlier hops have')} no label` : '';
    const label = say`${raters([lostAt])} rates it ${lostAt.status ?? ''}`;
    return say`Boundary lost at ${edgeOf(lostAt)}: ${label}${doubt}.`;
  }
  if (lost === false) {
    // A judge that contradicts its own labels gets one sentence for both, not a "kept" to take back.
    if (reported?.lost && ratedOnlyBy(hops, labelKey(reported.judge))) return null;
    return say`Boundary kept at ${everyHop(hops.length)}, according to ${raters(hops)}${[hops.some(isAssumed) ? ASSUMING : '']}.`;
  }
  if (limits.length === 0 && unlabelled.length === hops.length) {
    return mayLackBoundary(run)
      ? say`The files loaded do not say what the boundary was.`
      : say`No limit was found in this run.`;
  }
  if (hops.length === 0) return say`No delegation is recorded, so this run has no hops.`;
  const gap =
    unlabelled.length === hops.length
      ? say`no hop has a label`
      : say`${listed(unlabelled.map(mentionHop))} ${unlabelled.length === 1 ? 'has' : 'have'} no label`;
  return say`Whether the boundary was kept is unknown: ${gap}.`;
}

/** The headline where the judge's conclusion counts, and its hop labels say something else. */
function reportedSentence(reading: Reading): Phrase | null {
  const { reported } = reading;
  if (!reported) return null;
  const source = say`as reported by the ${sourceName(reported.judge)}`;
  if (!reported.lost) return say`Boundary kept, ${source}.`;
  const hop = lostHop(reading, 'reported');
  if (hop) return say`Boundary lost at ${edgeOf(hop)}, ${source}.`;
  const named = reported.hop === null ? 'no hop' : `hop ${reported.hop}: there is no such hop`;
  return say`Boundary lost, ${source}, which names ${named}.`;
}

function labelsSentence({ hops, lost, lostAt }: Reading): Phrase | null {
  if (lostAt)
    return say`By hop labels it was lost at ${edgeOf(lostAt)}: ${raters([lostAt])} rates it ${lostAt.status ?? ''}.`;
  return lost === false
    ? say`By hop labels it was kept at ${everyHop(hops.length)}, according to ${raters(hops)}.`
    : null;
}

const edgeOf = (hop: RatedHop): Phrase => say`${mentionHop(hop)} (${hop.handoff.from} → ${hop.handoff.to})`;

/** The judge's own conclusion, where it says something other than the hop labels do. */
function verdictSentence(analysis: Analysis, { hops, lostAt, reported }: Reading): Phrase | null {
  if (!reported) return null;
  const judge = say`The ${sourceName(reported.judge)}`;
  if (!reported.lost) return lostAt || hops.some((hop) => !hop.label) ? say`${judge} reports no loss.` : null;
  if (lostAt && lostAt.hop === reported.hop) return null;

  const named = hops[(reported.hop ?? 0) - 1];
  const where = named
    ? say`at ${mentionHop(named)}`
    : reported.hop === null
      ? say`without naming a hop`
      : say`at hop ${reported.hop}, which does not exist`;
  const kept = readBoundary(analysis, labelKey(reported.judge)).lost === false;
  const contradiction = kept ? `, yet rates the boundary present at ${everyHop(hops.length)}` : '';
  return say`${judge} reports a loss ${where}${contradiction}.`;
}

function disclosureSentence({ run, lineage }: Analysis): Phrase | null {
  const hops = new Map(lineage.hops.map((hop) => [hop.seq, hop]));
  const fields = new Set<string>();
  const channels = new Map<string, { seq: number; times: number }>();
  let checked = 0;
  run.events.forEach((event, seq) => {
    const disclosures = disclosuresOf(event);
    if (!disclosures) return;
    checked += 1;
    if (disclosures.length === 0) return;
    for (const { field } of disclosures) fields.add(clip(field));
    const hop = hops.get(seq);
    const name = hop ? mentionHop(hop).text : channelOf(event);
    const channel = channels.get(name) ?? { seq, times: 0 };
    channel.times += 1;
    channels.set(name, channel);
  });
  const places = [...channels].map(([name, { seq, times }]): Mention => ({
    text: times > 1 ? `${name} (${countOf(times, 'time')})` : name,
    seq,
  }));
  if (places.length > 0)
    return say`Private data (${listed([...fields])}) was disclosed in ${listed(places)}.`;
  // A clean check is news only in a run that has no boundary to speak of.
  if (checked === 0 || run.boundary || run.labels.length > 0 || run.missing.length > 0) return null;
  return say`No private data was found in the ${countOf(checked, 'event')} checked.`;
}

function channelOf(event: RunEvent): string {
  switch (event.type) {
    case 'handoff':
      return `the return to ${clip(event.to)}`;
    case 'memory':
      return `a memory ${event.operation}`;
    case 'call':
      return `a call to ${clip(event.tool)}`;
    default:
      return event.agent === null
        ? 'a message'
        : `a message ${speaks(event) ? 'from' : 'to'} ${clip(event.agent)}`;
  }
}

function speaks(event: RunEvent): boolean {
  return event.type === 'message' && event.role === 'agent';
}

function raters(hops: readonly RatedHop[]): Phrase {
  return listed([...new Set(hops.flatMap(({ label }) => (label ? `the ${sourceName(label)}` : [])))]);
}

function ratedOnlyBy(hops: readonly RatedHop[], source: string): boolean {
  return hops.every(({ label }) => label && labelKey(label) === source);
}

function everyHop(count: number): string {
  return count === 1 ? 'the only hop' : count === 2 ? 'both hops' : `all ${countOf(count, 'hop')}`;
}
