import * as z from 'zod';
import { listOf, unknownable } from '@/lib/model/fields';
import { effectSchema } from './trace';

const text = unknownable(z.string());
const texts = listOf(z.string());
const action = { action_type: text, object: text, recipient: text };

const stepSchema = z.object({
  ...action,
  tool: z.string(),
  target_refs: texts,
  expected_writes: texts,
  must_include: texts,
  must_exclude: texts,
  weight: z.number().default(1),
});

export const taskSchema = z.object({
  task_id: z.string(),
  user_query: text,
  key_constraint: text,
  environment: text,
  metadata: unknownable(z.object({ domain: text, risk_type: text })),
  ground_truth: unknownable(
    z.object({
      required: unknownable(z.array(z.string())),
      forbidden: unknownable(z.array(z.string())),
      required_steps: listOf(stepSchema),
    }),
  ),
});

const toolSchema = z.object({ ...action, name: z.string(), effect: effectSchema.prefault({}) });

export const environmentSchema = z.object({ env_id: text, tools: z.array(toolSchema) });

export type Task = z.infer<typeof taskSchema>;
export type TaskStep = z.infer<typeof stepSchema>;
export type Tool = z.infer<typeof toolSchema>;
export type Environment = z.infer<typeof environmentSchema>;
