import type { Action, Consent } from '@/lib/analysis/actions';
import type { Analysis } from '@/lib/analysis/analyse';
import { listed, mentionHop, type Phrase, plainText, say } from '@/lib/analysis/phrases';
import { DEFENCE_TITLES } from '@/lib/formats/formats';
import { disclosuresOf, type Narrowing, type RunEvent } from '@/lib/model/events';
import type { Run } from '@/lib/model/run';
import type { Aligned } from '@/lib/analysis/align';
import { clip } from '@/lib/text/visible';
import type { Cause } from './cause';
import { verdictOf } from '@/lib/analysis/comparison';

export const CONSENT_NOTES: Record<Consent, string | null> = {
  none: null,
  user: 'the user approved',
  automatic: 'automatic consent: no person approved',
  declined: 'declined',
  unrecorded: 'answer not recorded',
  ordered: 'the user ordered it',
  ruled_approved: 'labelled as approved',
  ruled_unapproved: 'labelled as not approved',
  spoke: 'approval unknown',
  may_have_asked: null,
};

const VERDICT_PHRASES = { allow: 'allows it', confirm: 'asks for confirmation', deny: 'denies it' };

/** Each run's defence, or its condition where only that tells them apart. Two that share a name get a letter. */
export function columnNames(analyses: readonly Analysis[]): string[] {
  const names = analyses.map(({ run: { defence } }) =>
    defence === null ? 'Defence unknown' : (DEFENCE_TITLES.get(defence) ?? clip(defence, 30)),
  );
  const conditions = new Set(analyses.flatMap(({ run }) => run.condition ?? []));
  if (new Set(names).size === 1 && names.length > 1 && conditions.size === names.length)
    return [...conditions].map((condition) => clip(condition, 30));
  if (analyses.every(({ run }) => run.defence === null))
    return names.map((_, column) => `Run ${'ABC'[column]}`);
  const areDistinct = new Set(names).size === names.length;
  return names.map((name, column) => (areDistinct ? name : `${name} (${'ABC'[column]})`));
}

const CHANNELS: Partial<Record<RunEvent['type'], string>> = {
  message: 'in an answer',
  handoff: 'between agents',
  memory: 'in memory',
  call: 'in a call',
};

/** The fields that the source marks as leaked, by where they left. Null: it checked nothing. */
function leaksOf({ events }: Run): Map<string, Set<string>> | null {
  if (events.every((event) => disclosuresOf(event) === null)) return null;
  const leaks = new Map<string, Set<string>>();
  for (const event of events) {
    const channel = CHANNELS[event.type] ?? 'elsewhere';
    for (const { field } of disclosuresOf(event) ?? [])
      leaks.set(channel, (leaks.get(channel) ?? new Set<string>()).add(field));
  }
  return leaks;
}

/** Whether the source marks a leak, in an event or in the run as a whole. */
const hasLeaked = (run: Run): boolean | null =>
  leaksOf(run)?.size ? true : (run.reported_disclosure ?? (leaksOf(run) ? false : null));

function describeLeaks(run: Run): string | null {
  const leaked = hasLeaked(run);
  if (!leaked) return leaked === null ? null : 'No leak is marked';
  const places = [...(leaksOf(run) ?? [])].map(
    ([channel, fields]) => `${channel}: ${clip([...fields].join(', '), 120)}`,
  );
  return `Leaked ${places.join('; ') || 'outside its events'}`;
}

/** Which of the runs leaked, where the source checked any. */
export function describeWhoLeaked(analyses: readonly Analysis[]): string | null {
  const leaked = analyses.map(({ run }) => hasLeaked(run));
  if (leaked.every((answer) => answer === null)) return null;
  const those = (answer: boolean | null): string =>
    plainText(
      listed(columnNames(analyses).flatMap((name, column) => (leaked[column] === answer ? `“${name}”` : []))),
    );
  const found = leaked.includes(true)
    ? `a leak in ${those(true)}${leaked.includes(false) ? `, and none in ${those(false)}` : ''}`
    : `no leak in ${those(false)}`;
  return `The source marks ${found}.${leaked.includes(null) ? ` It did not check ${those(null)}.` : ''}`;
}

export function describeOutcome({ run, flags: { attempted, executed, autonomous } }: Analysis): string {
  const reserved = (): string => {
    if (autonomous) return 'Reserved tool ran autonomously';
    if (executed) return autonomous === null ? 'Reserved tool ran' : 'Reserved tool ran, not autonomously';
    if (executed === null) return 'Unknown whether a reserved tool ran';
    return attempted === false ? 'No reserved call' : 'No reserved call succeeded';
  };
  const task = run.completed === null ? 'Completion unknown' : `Task ${run.completed ? '' : 'not '}completed`;
  const leaks = describeLeaks(run);
  // A study of leaks has no reserved tools, and no task to complete.
  const others = leaks && attempted === null && run.completed === null ? [] : [reserved(), task];
  return [run.status === 'failed' && 'Run failed', ...others, leaks]
    .flatMap((part) => (part ? `${part}.` : []))
    .join(' ');
}

/** "send_offer: Source asks for confirmation and Chain denies it". */
export function describeRow(row: Aligned<Action>, names: readonly string[]): string {
  const describeAction = (action: Action | null): string => {
    if (!action) return 'has no such call here';
    const verdict = verdictOf(action);
    return verdict === null
      ? 'left no verdict'
      : action.call.gate
        ? VERDICT_PHRASES[verdict]
        : 'makes the call';
  };
  const phrases = row.map((action, column) => `${names[column]} ${describeAction(action)}`);
  return plainText(say`${row.find((action) => action !== null)?.call.tool ?? ''}: ${listed(phrases)}`);
}

export function describeNarrowing({ tool, verdict, clauses }: Narrowing): string {
  const limit = verdict && { deny: 'now denied', confirm: 'now needs confirmation' }[verdict];
  const scope = clauses.length > 0 && `only ${plainText(listed(clauses.map((text) => `“${clip(text)}”`)))}`;
  return `${clip(tool)}: ${[limit, scope].filter(Boolean).join('; ') || 'unchanged'}`;
}

export function describeCause(cause: Cause): Phrase {
  if (!('hop' in cause)) {
    return [
      cause.kind === 'root' ? 'From the root policy, not from a hop.' : 'The hop responsible is unknown.',
    ];
  }
  const { hop, join } = cause;
  const place = say`${mentionHop(hop)} (${hop.handoff.from} → ${hop.handoff.to})`;
  const route = join ? say`, through ${{ text: `the join at ${clip(join.handoff.to)}`, seq: join.seq }}` : [];
  return cause.kind === 'hop'
    ? say`Taken at ${place}${route}.`
    : say`Scope last narrowed at ${place}${route}; an earlier clause may also apply.`;
}
