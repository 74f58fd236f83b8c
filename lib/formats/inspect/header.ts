import * as z from 'zod';
import { lenient } from '@/lib/model/fields';
import { digest } from '@/lib/model/id';
import { millisecondsOf } from '@/lib/formats/time';
import { figureKey } from './figures';

const fields = z.record(z.string(), z.unknown());

const metricSchema = z.object({
  name: z.string(),
  group: lenient(z.string()),
  // Null: Python's NaN.
  value: z.number().nullable(),
  params: lenient(fields),
  options: lenient(fields),
});

const scoreSchema = z.object({
  name: z.string(),
  scorer: z.string().nullish(),
  reducer: z.string().nullish(),
  metrics: z.record(z.string(), metricSchema),
});

export const headerSchema = z.object({
  eval: z.object({
    run_id: lenient(z.string()),
    task_id: lenient(z.string()),
    created: lenient(z.string()),
    task: z.string(),
    model: z.string(),
    config: lenient(z.object({ epochs_reducer: lenient(z.array(z.string())) })),
  }),
  results: z
    .object({ completed_samples: lenient(z.int32().nonnegative()), scores: z.array(scoreSchema).default([]) })
    .nullish(),
});

/** What each sample keeps of its log's header. */
export interface Log {
  /** The same while the log is written, and in either of its formats. */
  id: string;
  file: string;
  task: string;
  model: string;
  /** How a sample's epochs are combined. */
  reducers: string[];
  /** How many samples ended without an error. Null: the log is unfinished. */
  completed: number | null;
  /** By `figureKey`. */
  figures: Record<string, number>;
}

export const scoreName = (scorer: string, key: string): string => `${scorer}/${key}`;

export function logOf({ eval: spec, results }: z.infer<typeof headerSchema>, file: string): Log {
  const configured = spec.config?.epochs_reducer;
  // An empty list switches the combining off, and each epoch then counts as a sample.
  const usual = configured?.length === 0 ? 'none' : 'mean';
  const scores = results?.scores ?? [];
  const figures = scores.flatMap(({ name, scorer, reducer, metrics }) =>
    Object.entries(metrics).flatMap(([key, metric]) => {
      const settings = Object.keys(metric.params ?? metric.options ?? {});
      const own = metric.group ? `${metric.group}: ${key}` : metric.name.replace(/^inspect_ai\//, '');
      const title = settings.length > 0 ? `${own}(${settings.join(', ')})` : own;
      const score = scorer && scorer !== name ? scoreName(scorer, name) : name;
      return metric.value === null
        ? []
        : [[figureKey(score, reducer ?? usual, title), metric.value] as const];
    }),
  );
  const reducers = scores.length > 0 ? scores.map(({ reducer }) => reducer ?? usual) : (configured ?? []);
  return {
    id: digest(
      JSON.stringify([spec.run_id, spec.task_id, millisecondsOf(spec.created), spec.task, spec.model]),
      16,
    ),
    file,
    task: spec.task,
    model: spec.model,
    reducers: reducers.length > 0 ? [...new Set(reducers)] : [usual],
    completed: results?.completed_samples ?? null,
    figures: Object.fromEntries(figures),
  };
}
