import { fieldsOf, stringOf, wholeOf } from '@/lib/formats/payload';
import type { Session } from '@/lib/formats/threads/sessions';
import { millisecondsOf } from '@/lib/formats/time';
import { groupBy } from '@/lib/text/order';
import type { Line, Rollout } from './rollout';
import { typedIn } from './words';

/*
 * With paginated history Codex copies nothing. A fork, and a session that the user takes back to an earlier turn, begin
 * a new file whose `history_base` says up to which line an earlier one still holds. The latter keeps the session's id.
 */

export type FilesOf = (id: string) => readonly Session<Rollout>[];

interface History {
  /** All that the session's own files record, with a rollback wherever the user went back. */
  own: Line[];
  /** What it took over from the session that it was forked from. */
  inherited: Line[];
  /** The lines that its model still has. */
  standing: Line[];
  /** Of a file that it continues, and that is not loaded. */
  missing: string | null;
}

const createdAt = ({ meta }: Rollout): number => millisecondsOf(meta.timestamp);

/** A session's files, oldest first, without the shorter copies of each. */
export function pagesOf(files: readonly Session<Rollout>[]): Rollout[] {
  const copies = groupBy(
    files,
    ({ source: { meta } }) => meta.history_mode === 'paginated' && meta.timestamp,
  );
  return [...copies.values()].map(([{ source }]) => source).sort((a, b) => createdAt(a) - createdAt(b) || 0);
}

export function historyOf(pages: readonly Rollout[], filesOf: FilesOf): History {
  const [first] = pages;
  const base = stringOf(fieldsOf(first?.meta.history_base).thread_id);
  const origin = [base, stringOf(first?.meta.forked_from_id)]
    .map((id) => pagesOf(base && id ? filesOf(id) : []))
    .map((files) => files.filter((page) => first && createdAt(page) < createdAt(first)))
    .find((files) => files.length > 0);
  const earlier = origin && historyOf(origin, filesOf);

  let [own, inherited, standing]: [Line[], Line[], Line[]] = [[], [], earlier?.standing ?? []];
  for (const page of pages) {
    const end = wholeOf(fieldsOf(page.meta.history_base).end_ordinal_exclusive) ?? 0;
    const holds = ({ ordinal }: Line): boolean => (wholeOf(ordinal) ?? 0) < end;
    const num_turns = standing.filter((line) => !holds(line) && typedIn(line)).length;
    const payload = { type: 'thread_rolled_back', num_turns };
    standing = standing.filter(holds);
    if (page === first) inherited = standing;
    else own.push({ timestamp: page.meta.timestamp, type: 'event_msg', payload });
    own = own.concat(page.lines);
    standing = standing.concat(page.lines);
  }
  return { own, inherited, standing, missing: earlier ? earlier.missing : base };
}
