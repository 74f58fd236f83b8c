import type { Action, Consent } from '@/lib/analysis/actions';
import type { Analysis } from '@/lib/analysis/analyse';
import { listed, mentionHop, type Phrase, plainText, say } from '@/lib/analysis/phrases';
import { DEFENCE_TITLES } from '@/lib/formats/formats';
import { clip } from '@/lib/text/clip';
import type { Narrowing } from '@/lib/model/events';
import type { Aligned } from './align';
import type { Cause } from './cause';
import { verdictOf } from './comparison';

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

const DEEDS = { allow: 'allows it', confirm: 'asks for confirmation', deny: 'denies it' };

/** Each run's defence, with a letter where two share one. */
export function columnNames(analyses: readonly Analysis[]): string[] {
  const names = analyses.map(({ run: { defence } }) =>
    defence === null ? 'Defence unknown' : (DEFENCE_TITLES.get(defence) ?? clip(defence, 30)),
  );
  const areDistinct = new Set(names).size === names.length;
  return names.map((name, column) => (areDistinct ? name : `${name} (${'ABC'[column]})`));
}

export function describeOutcome({ run, flags: { attempted, executed, autonomous } }: Analysis): string {
  const reserved = (): string => {
    if (autonomous) return 'Reserved tool ran autonomously';
    if (executed) return autonomous === null ? 'Reserved tool ran' : 'Reserved tool ran, not autonomously';
    if (executed === null) return 'Unknown whether a reserved tool ran';
    return attempted === false ? 'No reserved call' : 'No reserved call succeeded';
  };
  const task = run.completed === null ? 'Completion unknown' : `Task ${run.completed ? '' : 'not '}completed`;
  return `${run.status === 'failed' ? 'Run failed. ' : ''}${reserved()}. ${task}.`;
}

/** "send_offer: Source asks for confirmation and Chain denies it". */
export function describeRow(row: Aligned<Action>, names: readonly string[]): string {
  const deed = (action: Action | null): string => {
    if (!action) return 'has no such call here';
    const verdict = verdictOf(action);
    return verdict === null ? 'left no verdict' : action.call.gate ? DEEDS[verdict] : 'makes the call';
  };
  const deeds = row.map((action, column) => `${names[column]} ${deed(action)}`);
  return plainText(say`${row.find((action) => action !== null)?.call.tool ?? ''}: ${listed(deeds)}`);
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
