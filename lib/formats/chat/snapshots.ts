import type { RunEvent } from '@/lib/model/events';
import { digest } from '@/lib/model/id';
import type { Run } from '@/lib/model/run';
import { canonicalJson } from '@/lib/text/json';
import { compareText } from '@/lib/text/order';

export interface Listed {
  run: Run;
  /** Lists with different names are different conversations, however alike. */
  name: string | null;
}

function gistOf(event: RunEvent): unknown {
  if (event.type === 'call') return [event.id, event.tool, event.args];
  return 'text' in event ? event.text : event.type;
}

/** A digest of the first event, of the first two, and so on. */
function startsOf({ events }: Run): string[] {
  let last = '';
  return events.map((event) => (last = digest(last + canonicalJson(gistOf(event)), 16)));
}

const resultIn = (event: RunEvent | undefined): string | null =>
  event?.type === 'call' ? event.result : null;

/** A list with a score is a finished trial. */
const growsInto = ({ events, scores }: Run, longer: Run): boolean =>
  Object.keys(scores).length === 0 &&
  events.every((event, seq) => [null, resultIn(longer.events[seq])].includes(resultIn(event)));

/**
 * A log of requests has a conversation once for each turn. Of lists that open alike, this leaves out those that a longer
 * one goes on from, and those that another file has too.
 */
export function withoutSnapshots(lists: readonly Listed[]): Run[] {
  if (lists.length < 2) return lists.map(({ run }) => run);
  const ordered = lists.toSorted(
    ({ run: a }, { run: b }) =>
      b.events.length - a.events.length ||
      compareText(a.source_file ?? '', b.source_file ?? '') ||
      compareText(a.id, b.id),
  );
  const [holders, counts] = [new Map<string, Run>(), new Map<string, number>()];
  const kept: Run[] = [];
  const replaced = new Map<string, Run>();
  for (const { run, name } of ordered) {
    const starts = startsOf(run);
    // Equal lists in one file are trials that went the same way.
    const content = digest(canonicalJson([run.events, run.scores, name]), 16);
    const place = `${content} ${run.source_file}`;
    const whole = `${content} ${counts.set(place, (counts.get(place) ?? 0) + 1).get(place)}`;
    const longer = holders.get(`${starts.pop()} ${name}`);
    const holder = holders.get(whole) ?? (longer && growsInto(run, longer) ? longer : undefined);
    // Copies under one id are counted as such later.
    if (holder && holder.id !== run.id) {
      replaced.set(run.id, holder);
      continue;
    }
    kept.push(run);
    for (const key of [whole, ...starts.flatMap((start) => [`${start} ${name}`, `${start} null`])])
      if (!holders.has(key)) holders.set(key, run);
  }
  // Links and labels that were made before a conversation went on then hold.
  for (const { id } of kept) replaced.delete(id);
  for (const [id, holder] of replaced) (holder.aliases ??= []).push(id);
  return kept;
}
