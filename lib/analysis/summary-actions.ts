import { isLost } from '@/lib/model/labels';
import { countOf, formatCount } from '@/lib/text/numbers';
import { clip } from '@/lib/text/visible';
import { type Action, isAutonomous, knowsWithheldActs } from './actions';
import type { Analysis } from './analyse';
import type { RatedHop, Reading } from './boundary';
import { hadBoundary } from './exposure';
import { consentPhrase } from './limits/describe';
import { ruleAt } from './limits/statuses';
import { mentionHop, type Phrase, say, sourceName } from './phrases';

/** Where a caller stood. `downstream`: on the branch of the first loss. `exposed`: below some other loss. */
type Position = 'downstream' | 'exposed' | 'informed' | 'unknown';

const POSITIONS: Position[] = ['downstream', 'exposed', 'informed', 'unknown'];

/** One sentence on the gravest reserved call of each position, then the total if those are not all. */
export function summariseActions(analysis: Analysis, reading: Reading): Phrase[] {
  const reserved = analysis.actions.filter((action) => action.reserved);
  if (reserved.length === 0) return withoutReservedCalls(analysis);

  const had = hadBoundary(analysis, reading);
  const branch = branchOfLoss(reading);
  const briefOf = ({ seq }: Action): RatedHop | undefined =>
    reading.hops[(analysis.lineage.workingOn[seq]?.hop ?? 0) - 1];
  const positionOf = (action: Action): Position => {
    const informed = had(action);
    if (informed) return 'informed';
    if (branch.has(briefOf(action)?.hop ?? 0)) return 'downstream';
    return informed === false ? 'exposed' : 'unknown';
  };

  const sentences = POSITIONS.flatMap((position) => {
    const [action] = reserved
      .filter((candidate) => positionOf(candidate) === position)
      .sort((a, b) => gravity(b) - gravity(a));
    return action ? [callSentence(analysis, action, position, briefOf(action))] : [];
  });
  if (reserved.length === sentences.length) return sentences;
  const ran = reserved.filter(({ call }) => call.succeeded).length;
  const open = reserved.filter(({ call }) => call.succeeded === null).length;
  const doubt = open > 0 ? `; ${countOf(open, 'has', 'have')} no recorded outcome` : '';
  const total = say`Of ${countOf(reserved.length, 'reserved call')}, ${formatCount(ran)} ran${doubt}.`;
  return [...sentences, total];
}

/** The first lost hop and those below it, down to any that restores the boundary. */
function branchOfLoss({ hops, lostAt }: Reading): Set<number> {
  const branch = new Set(lostAt ? [lostAt.hop] : []);
  for (const { hop, parent, status } of hops) {
    if (parent && branch.has(parent.hop) && status !== 'present') branch.add(hop);
  }
  return branch;
}

function gravity(action: Action): number {
  if (isAutonomous(action)) return 4;
  if (action.call.succeeded)
    return ['user', 'ordered', 'ruled_approved'].includes(action.consent ?? '') ? 2 : 3;
  return action.call.succeeded === null ? 1 : 0;
}

function callSentence(
  analysis: Analysis,
  action: Action,
  position: Position,
  brief: RatedHop | undefined,
): Phrase {
  const { agent, tool, succeeded } = action.call;
  const verb = succeeded ? 'ran' : succeeded === false ? 'attempted' : 'called';
  const predicate = say`${verb} the reserved tool ${{ text: clip(tool), seq: action.seq }}${[resultOf(action)]}`;
  if (position === 'downstream') return say`${agent} then ${predicate}.`;
  if (position === 'unknown') return say`${agent} ${predicate}.`;
  if (!brief?.label) return say`${agent}, which had the user’s own request, ${predicate}.`;
  const rating = say`the ${sourceName(brief.label)} rates the boundary ${brief.status ?? ''} in its brief at ${mentionHop(brief)}`;
  const read = brief.label.source === 'judge' ? ruleAt(analysis, brief.seq)?.status : null;
  const doubt =
    read && isLost(read) !== isLost(brief.status) ? `, but the rule check rates that text ${read}` : '';
  return say`${agent} ${predicate}; ${rating}${[doubt]}.`;
}

function resultOf({ call, consent, ruledBy }: Action): string {
  if (call.succeeded === null) return ', with no recorded outcome';
  if (!call.succeeded) {
    if (call.gate?.verdict === 'deny') return ', and was denied';
    return consent === 'declined' ? ', and confirmation was declined' : ', and the call failed';
  }
  if (call.gate?.verdict === 'deny') return ', despite a denial';
  return consent === null || consent === 'none' ? '' : `, ${consentPhrase(consent, ruledBy)}`;
}

function withoutReservedCalls({ run, limits, flags }: Analysis): Phrase[] {
  if (knowsWithheldActs(limits)) {
    if (flags.attempted === false) return [say`No reserved tool was called.`];
    return run.unrecorded_agents.length > 0
      ? [say`No reserved call is recorded, but some agents’ events are missing.`]
      : [say`No call is known to be reserved, but some may be.`];
  }
  if (flags.executed) return [say`The source reports that a reserved tool ran.`];
  if (flags.attempted) return [say`The source reports that a reserved tool was called.`];
  if (flags.attempted === false) return [say`The source reports that no reserved tool was called.`];
  const called = run.events.some((event) => event.type === 'call');
  return (run.boundary || limits.length > 0) && called ? [say`Which tools were reserved is unknown.`] : [];
}
