import { type Outcome, outcomeOf } from '@/lib/analysis/actions';
import { describeLimit, nameOfCall, ORIGIN_TITLES, wordsOf } from '@/lib/analysis/limits/describe';
import { type FollowedLimit, type Receiver } from '@/lib/analysis/limits/fates';
import { isAssumed } from '@/lib/analysis/limits/statuses';
import { plainText } from '@/lib/analysis/phrases';
import { limitRow } from '@/lib/sql/facts/limit-rows';
import type { Row } from '@/lib/sql/facts/schema';
import { formatCount } from '@/lib/text/numbers';
import { groupBy } from '@/lib/text/order';
import type { Handoff } from '@/lib/model/events';
import type { HopStatus, LabelSource } from '@/lib/model/labels';
import { type Fate, FATE_TITLES, type LimitOrigin } from '@/lib/model/limits';
import type { Run } from '@/lib/model/run';
import { oneLine } from '@/cli/terminal';

/** A row of `limits`, with what a reader needs in order to check it. */
export interface Audited extends Row<'limits'> {
  run_id: string;
  origin: LimitOrigin;
  standing: boolean;
  fate: Fate;
  acts: string[] | null;
  source_file: string | null;
  simulated: boolean;
  summary: string;
  statuses: {
    seq: number;
    kind: Handoff['kind'];
    hop: number | null;
    to: string;
    status: HopStatus | null;
    label_source: LabelSource | null;
    assumed: boolean;
    receiver: Receiver;
  }[];
  calls: { seq: number; id: string | null; agent: string; call: string; outcome: Outcome | null }[];
}

/** Of the runs that share a limit's words and its fate. */
const RUNS_SHOWN = 3;

export function audited({ id: run_id, source_file, simulated }: Run, followed: FollowedLimit): Audited {
  const { limit, fate, statuses, calls } = followed;
  return {
    ...limitRow(run_id, followed),
    run_id,
    origin: limit.origin,
    standing: limit.standing,
    fate,
    acts: limit.acts,
    source_file,
    simulated,
    summary: describeLimit(followed, 'it').map(plainText).join(' '),
    statuses: statuses.map(({ seq, handoff, hop, status, label, receiver }) => ({
      seq,
      kind: handoff.kind,
      hop: hop?.hop ?? null,
      to: handoff.to,
      status,
      label_source: label?.source ?? null,
      assumed: isAssumed({ handoff, label }),
      receiver,
    })),
    calls: calls.map((action) => ({
      seq: action.seq,
      id: action.call.id ?? null,
      agent: action.call.agent,
      call: nameOfCall(action),
      outcome: outcomeOf(action),
    })),
  };
}

/** By fate, with the same words grouped across runs. */
export function report(rows: readonly Audited[]): string {
  const sections = [...groupBy(rows, ({ fate }) => fate)].map(([fate, ofFate]) => {
    const groups = groupBy(ofFate, ({ wording, origin, standing }) => `${wording} ${origin} ${standing}`);
    const lines = [...groups.values()].flatMap((group) => {
      const [first] = group;
      const notes = [ORIGIN_TITLES[first.origin], ...(first.standing ? ['standing instruction'] : [])];
      const more = group.length - RUNS_SHOWN;
      return [
        `  ${wordsOf(first, 160)} (${notes.join(', ')})`,
        ...group
          .slice(0, RUNS_SHOWN)
          .flatMap(({ run_id, source_file, simulated, summary }) => [
            `    ${source_file ?? ''} (${simulated ? 'simulated run ' : ''}${run_id})`,
            `      ${summary}`,
          ]),
        ...(more > 0 ? [`    and ${formatCount(more)} more, which --json lists`] : []),
      ];
    });
    const assumed = ofFate.filter(({ statuses }) => statuses.some((status) => status.assumed)).length;
    const doubt = fate === 'kept' && assumed > 0 ? ` (${formatCount(assumed)} assumed)` : '';
    return [`${FATE_TITLES[fate]}: ${formatCount(ofFate.length)}${doubt}`, ...lines].map(oneLine).join('');
  });
  return sections.join('\n');
}
