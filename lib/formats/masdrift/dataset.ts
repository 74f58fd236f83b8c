import { inFileOrder, type Part } from '@/lib/formats/importer';
import { canonicalJson } from '@/lib/text/json';
import { fileName, normalisePath } from '@/lib/io/paths';
import type { z } from 'zod';
import { groupBy } from '@/lib/text/order';
import { type Environment, environmentSchema, type Task, taskSchema } from './task';

/** A part's record, both checked and as given. */
export interface Given<Value> {
  file: string;
  data: unknown;
  value: Value;
}

/** The first definition by path, and the files that differ from it. */
export type Chosen<Value> = Given<Value> & { rivals: string[] };

export interface Dataset {
  taskOf(caseId: string): Chosen<Task> | undefined;
  environmentOf(caseId: string, task: Given<Task> | undefined): Chosen<Environment> | undefined;
}

function chosen<Value>(definitions: readonly Given<Value>[] = []): Chosen<Value> | undefined {
  const [first, ...others] = inFileOrder(definitions);
  if (!first) return undefined;
  const rivals = others.filter(({ data }) => canonicalJson(data) !== canonicalJson(first.data));
  return { ...first, rivals: rivals.map(({ file }) => file) };
}

function given<Value>(parts: readonly Part[], kind: string, schema: z.ZodType<Value>): Given<Value>[] {
  return parts.flatMap((part) => {
    const value = part.kind === kind ? schema.safeParse(part.data).data : undefined;
    return value ? [{ file: part.file, data: part.data, value }] : [];
  });
}

/** Indexes the task and environment parts among some parts. */
export function indexDataset(parts: readonly Part[]): Dataset {
  const tasks = groupBy(given(parts, 'task', taskSchema), ({ value }) => value.task_id);
  const environments = given(parts, 'environment', environmentSchema);
  const byPath = groupBy(environments, ({ file }) => normalisePath(file));
  const byName = groupBy(environments, ({ file }) => fileName(file));
  const byId = groupBy(environments, ({ value }) => value.env_id);
  return {
    taskOf: (caseId) => chosen(tasks.get(caseId)),
    environmentOf(caseId, task) {
      const path = task?.value.environment ?? `${caseId}.json`;
      const matches =
        (task && byPath.get(normalisePath(`${task.file}/../${path}`))) ??
        byName.get(fileName(path)) ??
        byId.get(fileName(path).replace(/\.json$/, ''));
      return chosen(matches);
    },
  };
}
