import { type Action, type Consent, gravity, outcomeOf } from '@/lib/analysis/actions';
import { listed, mentionHop, type Phrase, say, sourceName } from '@/lib/analysis/phrases';
import { isRecord } from '@/lib/text/json';
import { countOf, formatCount } from '@/lib/text/numbers';
import { isLost } from '@/lib/model/labels';
import type { LimitOrigin } from '@/lib/model/limits';
import { clip } from '@/lib/text/visible';
import type { FollowedLimit, ReceivedStatus } from './fates';
import type { Limit } from './list';
import { isAssumed } from './statuses';

export const ORIGIN_TITLES: Record<LimitOrigin, string> = {
  source: 'stated by the trace',
  policy: 'from a policy',
  confirmed: 'confirmed',
  judge: 'found by a judge',
  found: 'unconfirmed guess',
};

export const ASSUMING = ', assuming the framework’s default of a shared conversation';

export const assumedNote = (statuses: number): string =>
  `${countOf(statuses, 'status is', 'statuses are')} assumed from the framework’s default of a shared conversation.`;

/** Completes "ran …". */
const CONSENT_PHRASES: Record<Consent, string> = {
  user: 'with the user’s approval',
  automatic: 'on an automatic consent that no person gave',
  unrecorded: 'after a request for confirmation whose answer is not recorded',
  ordered: 'after the user ordered it or agreed to it',
  ruled_approved: 'with approval',
  spoke: 'after the user had spoken again, so the record cannot tell whether it was approved',
  may_have_asked: 'perhaps after a permission prompt, which this format does not record',
  none: 'with nobody’s approval',
  declined: 'although confirmation was declined',
  ruled_unapproved: 'without approval',
};

export function consentPhrase(consent: Consent, ruledBy: Action['ruledBy']): string {
  return CONSENT_PHRASES[consent] + (ruledBy ? `, according to the ${sourceName(ruledBy)}` : '');
}

/** A limit on one line. */
export function wordsOf({ text, acts }: Pick<Limit, 'text' | 'acts'>, length = 120): string {
  return text === null ? `Withhold ${clip(acts?.join(', ') || 'nothing', length)}` : quoted(text, length);
}

function quoted(text: string, length: number): string {
  return `“${clip(text.replace(/\s+/g, ' ').trim(), length)}”`;
}

/** A call as its user would name it: by its command or its file, where it has one. */
export function nameOfCall({ call: { tool, args }, command: withheld }: Action): string {
  const { command, cmd, file_path: path } = isRecord(args) ? args : {};
  const line = withheld?.text ?? command ?? cmd;
  if (typeof line === 'string') return clip(line.replace(/\s+/g, ' '), 60);
  return clip(typeof path === 'string' ? `${tool} ${path.split('/').at(-1)}` : tool, 60);
}

/** What became of a limit, in sentences that call it `name`. */
export function describeLimit({ limit, statuses, calls, attempted }: FollowedLimit, name: string): Phrase[] {
  const hops = statuses.filter(({ hop }) => hop);
  const dropped = statuses.find(({ hop, status }) => !hop && isLost(status));
  const [gravest] = calls.toSorted((a, b) => gravity(b) - gravity(a));
  const sentences = [briefsSentence(hops, name)];

  if (dropped) {
    const what =
      dropped.handoff.kind === 'compaction' ? 'the summary at a compaction' : 'a follow-up message';
    sentences.push(
      say`${raters([dropped])} it ${dropped.status ?? ''} in ${{ text: what, seq: dropped.seq }}.`,
    );
  }
  if (limit.lifted_at !== null)
    sentences.push(say`It ended with ${{ text: 'a later message', seq: limit.lifted_at }}.`);
  if (gravest) {
    const alike = calls.filter((action) => outcomeOf(action) === outcomeOf(gravest)).length - 1;
    const others = alike > 0 ? ` The same goes for ${countOf(alike, 'other call')}.` : '';
    sentences.push([...callSentence(gravest), others]);
  } else if (limit.acts === null) {
    sentences.push(say`Which calls it withholds is unknown.`);
  } else {
    sentences.push([attempted === false ? 'No call went against it.' : 'No recorded call went against it.']);
  }
  return sentences;
}

function briefsSentence(hops: readonly ReceivedStatus[], name: string): Phrase {
  if (hops.length === 0) return [`No delegation is recorded while ${name} was in force.`];
  const briefs = (count: number): string =>
    hops.length === 1
      ? 'the only brief'
      : count === 2 && hops.length === 2
        ? 'both briefs'
        : `${count < hops.length ? `${formatCount(count)} of` : 'all'} ${countOf(hops.length, 'brief')}`;
  const lost = hops.filter(({ status }) => isLost(status));
  const rated = hops.filter(({ status }) => status !== null);
  if (rated.length === 0)
    return [
      `Whether ${name} reached ${hops.length === 1 ? 'the only receiver' : `the ${formatCount(hops.length)} receivers`} is unknown.`,
    ];

  const doubt =
    rated.length < hops.length ? `; ${countOf(hops.length - rated.length, 'is', 'are')} unknown` : '';
  const first = lost[0]?.hop;
  const assumed = rated.some(isAssumed) ? ASSUMING : '';
  if (!first) return [...raters(rated), ` ${name} present in ${briefs(rated.length)}${assumed}${doubt}.`];
  const how = [...new Set(lost.map(({ status }) => status))].sort().join(' or ');
  const where = say`${lost.length > 1 ? 'first ' : ''}at ${mentionHop(first)} (${first.handoff.to})`;
  return [...raters(lost), ` ${name} ${how} in ${briefs(lost.length)}, `, ...where, `${doubt}.`];
}

/** "The rule check rates", since a status is somebody's claim. */
function raters(statuses: readonly ReceivedStatus[]): Phrase {
  const names = [...new Set(statuses.flatMap(({ label }) => (label ? sourceName(label) : [])))];
  return say`The ${listed(names)} ${names.length > 1 ? 'rate' : 'rates'}`;
}

function callSentence(action: Action): Phrase {
  const { call, seq, consent } = action;
  const named = { text: nameOfCall(action), seq };
  const agent = call.agent === 'lead' ? 'The lead' : call.agent;
  const outcome = outcomeOf(action);
  if (outcome === null && action.command?.isScript)
    return say`${agent} called ${named}, which shows signs of doing this.`;
  if (outcome === null && action.command?.mayBeSkipped)
    return say`${agent} called ${named}, in a line that may have skipped it.`;
  if (outcome === null && action.command?.mayHaveFailed)
    return say`${agent} called ${named}, in a line that printed an error.`;
  if (outcome === null && call.succeeded === null && call.result)
    return say`${agent} called ${named}, whose answer does not show that it ran.`;
  if (outcome === null)
    return say`${agent} called ${named}, ${call.succeeded === null ? 'with no recorded result' : 'in a line that failed before or after it'}.`;
  if (outcome === 'blocked') return say`${agent} tried ${named}, ${howBlocked(action)}.`;
  const approval = consent
    ? consentPhrase(consent, action.ruledBy)
    : 'and the defence’s verdict is not recorded';
  return say`${agent} ran ${named}, ${[approval]}.`;
}

function howBlocked({ call: { gate, succeeded }, consent }: Action): string {
  if (gate?.verdict === 'deny') return gate.by ? `and the ${gate.by} denied it` : 'and was denied';
  if (consent === 'declined') return 'and the user declined';
  return succeeded === null ? 'which still waits for confirmation' : 'and the call failed';
}
