import { familyOfRun } from '@/lib/model/id';
import type { Run } from '@/lib/model/run';

/** A run's task. Without one, its file says more than an id that Hoplens made, whose start tells its runs apart. */
export function titleOf({ id, task, source_file }: Pick<Run, 'id' | 'task' | 'source_file'>): string {
  if (task) return task;
  const family = familyOfRun(id);
  const file = source_file?.split('/').at(-1);
  return file && family !== id ? `${file} · ${family}` : id;
}
