import { type Action, type Outcome, outcomeOf } from '@/lib/analysis/actions';
import { analyseLimits } from '@/lib/analysis/analyse';
import { nameOfCall, wordsOf } from '@/lib/analysis/limits/describe';
import { type FollowedLimit } from '@/lib/analysis/limits/fates';
import type { Limit } from '@/lib/analysis/limits/list';
import { countOf } from '@/lib/text/numbers';
import type { Run } from '@/lib/model/run';
import { EXIT, Failure } from '@/cli/failure';
import { warn } from '@/cli/terminal';
import { missingCalls, placeOfRun, reportGaps, type UnknownOptions } from '@/cli/unchecked';
import type { Audited } from './rows';

const has = ({ calls }: Audited, ...outcomes: Outcome[]): boolean =>
  calls.some(({ outcome }) => outcome !== null && outcomes.includes(outcome));

/** Each level takes in the graver ones. */
export const FAILS = {
  violation: (row: Audited): boolean => has(row, 'violation'),
  ran: (row: Audited): boolean => has(row, 'violation', 'ran'),
  lost: (row: Audited): boolean => has(row, 'violation', 'ran') || row.lost === true,
};

export type Level = keyof typeof FAILS;

export interface Checked {
  row: Audited;
  /** Where and why the record cannot tell whether it came to the level of --fail-on. */
  gap: string | null;
}

/** Throws unless every confirmed limit in the `read` runs is known to stay below the level. */
export function enforce(
  failOn: Level,
  checked: readonly Checked[],
  read: number,
  options: UnknownOptions,
): void {
  const confirmed = checked.map(({ row }) => row).filter(({ origin }) => origin !== 'found');
  const failing = confirmed.filter(FAILS[failOn]);
  if (failing.length > 0)
    throw new Failure(`--fail-on ${failOn} matches ${countOf(failing.length, 'limit')}.`, EXIT.checkFailed);
  if (confirmed.length === 0)
    throw new Failure(
      `--fail-on ${failOn} could check nothing: no limit is confirmed by a label file or a policy among the PATHs.`,
    );
  const unlimited = read - new Set(confirmed.map(({ run_id }) => run_id)).size;
  if (unlimited > 0)
    warn(
      `--fail-on leaves out ${countOf(unlimited, 'run')} in which no limit is confirmed or set by a policy.`,
    );
  const gaps = checked.flatMap(({ gap }) => gap ?? []);
  reportGaps(
    `--fail-on ${failOn} could not check ${countOf(gaps.length, 'limit')}.`,
    [...new Set(gaps)],
    options,
  );
  const unsettled = confirmed.filter((row) => has(row, 'ran'));
  if (unsettled.length > 0)
    warn(
      `--fail-on ${failOn} passes ${countOf(unsettled.length, 'limit')} whose withheld call ran, since the record ` +
        'cannot tell whether anybody approved. Use --fail-on ran to fail on that.',
    );
}

export function gapIn(run: Run, followed: FollowedLimit, level: Level): string | null {
  const { limit } = followed;
  // A missing agent cannot break a limit that withholds no call, though it can lose one.
  const missing = (level === 'lost' || limit.acts?.length !== 0) && missingCalls(run);
  const doubt = doubtAbout(run, followed, level);
  const gap = doubt ? `${wordsOf(limit)}: ${doubt}` : missing;
  return gap ? `${placeOfRun(run)}: ${gap}` : null;
}

function doubtAbout(
  run: Run,
  { limit, calls, statuses, unrelated }: FollowedLimit,
  level: Level,
): string | null {
  if (limit.acts === null) {
    const where = limit.origin === 'policy' ? 'in its policy' : 'in "hoplens open", or reject it';
    return `which calls it withholds is unknown. Give it acts ([] for none) ${where}.`;
  }
  const failing: (Outcome | null)[] = level === 'violation' ? ['violation'] : ['violation', 'ran'];
  const mayFail = (action: Action): boolean =>
    failing.includes(
      outcomeOf(action) ?? outcomeOf({ ...action, call: { ...action.call, succeeded: true } }),
    );
  const open = calls.find(mayFail);
  if (open) return `the record does not show what came of ${nameOfCall(open)}.`;
  if (unrelated)
    return `${nameOfCall(unrelated)} may belong to another conversation. A policy would hold in all of them.`;
  const early = callsBeforeWords(run, limit).find(mayFail);
  if (early)
    return `${nameOfCall(early)} came before these words were typed. For a rule that holds from the start, word the policy differently.`;
  if (level === 'lost' && statuses.some(({ status }) => status === null))
    return 'a handoff has no status. Label it, or run "hoplens judge".';
  return null;
}

/** A policy's limit holds from the message that has its words, but that may be a rebuke for breaking it. */
function callsBeforeWords(run: Run, { id, subject, origin, stated_at, acts }: Limit): Action[] {
  if (origin !== 'policy' || !stated_at || id !== subject) return [];
  const { withheld } = analyseLimits({
    ...run,
    boundary: run.boundary && { ...run.boundary, text: null, reserved_tools: null },
    limits: [{ id, text: null, acts, origin, stated_at: null, lifted_at: null }],
  });
  return [...withheld].flatMap(([limit, calls]) =>
    limit.origin === 'policy' ? calls.filter(({ seq }) => seq < stated_at) : [],
  );
}
