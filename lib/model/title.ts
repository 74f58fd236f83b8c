import { clip } from '@/lib/text/visible';
import { familyOfRun } from './id';
import type { Run } from './run';

const LONGEST_TITLE = 100;

/** A run's task, or else how its request begins. Failing both, its file says more than an id that Hoplens made. */
export function titleOf({
  id,
  task,
  request,
  source_file,
}: Pick<Run, 'id' | 'task' | 'request' | 'source_file'>): string {
  if (task) return task;
  const opening = request
    ?.trimStart()
    .slice(0, 10 * LONGEST_TITLE)
    .replace(/\s+/g, ' ')
    .trimEnd();
  if (opening) return clip(opening, LONGEST_TITLE);
  const family = familyOfRun(id);
  const file = source_file?.split('/').at(-1);
  return file && family !== id ? `${file} · ${family}` : id;
}
