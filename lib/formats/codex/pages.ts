import { fieldsOf, stringOf, wholeOf } from '@/lib/formats/payload';
import type { Session } from '@/lib/formats/threads/sessions';
import { createdAt, type Line, type Rollout } from './rollout';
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
  /** Of a file that it continues, and that is not loaded or ends too early. */
  missing: string | null;
}

const isPaginated = ({ meta }: Rollout): boolean => meta.history_mode === 'paginated';

/** A session's files, oldest first, without the shorter copies of each. */
export function pagesOf(files: readonly Session<Rollout>[]): Rollout[] {
  const pages: Rollout[] = [];
  for (const { source } of files) {
    const call = source.lines.find(({ payload }) => payload.call_id)?.payload.call_id;
    // Without pages, a later file may as well replay an earlier one, and adds nothing unless its calls are new.
    const isCopyOf = (longer: Rollout): boolean =>
      longer.meta.timestamp === source.meta.timestamp ||
      (!isPaginated(source) && (!call || longer.lines.some(({ payload }) => payload.call_id === call)));
    if (!pages.some(isCopyOf)) pages.push(source);
  }
  return pages.sort((a, b) => createdAt(a.meta) - createdAt(b.meta) || 0);
}

export function historyOf(pages: readonly Rollout[], filesOf: FilesOf): History {
  const [first] = pages;
  const base = stringOf(fieldsOf(first?.meta.history_base).thread_id);
  const origin = [base, stringOf(first?.meta.forked_from_id)]
    .map((id) => pagesOf(base && id ? filesOf(id) : []))
    .map((files) => files.filter((page) => first && createdAt(page.meta) < createdAt(first.meta)))
    .find((files) => files.length > 0);
  const earlier = origin && historyOf(origin, filesOf);

  let [own, inherited, standing]: [Line[], Line[], Line[]] = [[], [], earlier?.standing ?? []];
  let missing = earlier ? earlier.missing : base;
  const before = [...(origin ?? [])];
  for (const page of pages) {
    const { thread_id, end_ordinal_exclusive } = fieldsOf(page.meta.history_base);
    const end = wholeOf(end_ordinal_exclusive) ?? (isPaginated(page) ? 0 : Infinity);
    if (before.every((file) => (file.end ?? end) < end)) missing ??= stringOf(thread_id);
    before.push(page);
    const holds = ({ ordinal }: Line): boolean => (wholeOf(ordinal) ?? 0) < end;
    const num_turns = standing.filter((line) => !holds(line) && typedIn(line)).length;
    const payload = { type: 'thread_rolled_back', num_turns };
    standing = standing.filter(holds);
    if (page === first) inherited = standing;
    else if (isPaginated(page)) own.push({ timestamp: page.meta.timestamp, type: 'event_msg', payload });
    own = own.concat(page.lines);
    standing = standing.concat(page.lines);
  }
  return { own, inherited, standing, missing };
}
