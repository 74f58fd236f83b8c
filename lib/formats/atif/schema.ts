import * as z from 'zod';
import { lenient } from '@/lib/model/fields';

const fields = z.record(z.string(), z.unknown());
const content = z.union([z.string(), z.array(fields)]).nullish();
const optionalList = <Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> =>
  z
    .array(item)
    .nullish()
    .transform((list) => list ?? []);

const referenceSchema = z.object({
  trajectory_id: z.string().nullish(),
  trajectory_path: z.string().nullish(),
  session_id: z.string().nullish(),
});

const resultSchema = z.object({
  source_call_id: z.string().nullish(),
  content,
  subagent_trajectory_ref: optionalList(referenceSchema),
  extra: lenient(fields),
});

const stepSchema = z.object({
  timestamp: lenient(z.string()),
  source: z.enum(['system', 'user', 'agent']),
  model_name: lenient(z.string()),
  message: content,
  reasoning_content: lenient(z.string()),
  tool_calls: optionalList(
    z.object({
      tool_call_id: z.string().nullish(),
      function_name: z.string(),
      arguments: z.unknown().optional(),
    }),
  ),
  observation: z.object({ results: optionalList(resultSchema) }).nullish(),
  metrics: lenient(
    z.object({
      prompt_tokens: z.unknown().optional(),
      completion_tokens: z.unknown().optional(),
      cached_tokens: z.unknown().optional(),
    }),
  ),
  is_copied_context: z.boolean().nullish(),
  extra: lenient(fields),
});

export const trajectorySchema = z.object({
  session_id: z.string().nullish(),
  trajectory_id: z.string().nullish(),
  agent: z.object({
    name: z.string(),
    version: lenient(z.string()),
    model_name: lenient(z.string()),
    extra: lenient(fields),
  }),
  steps: z.array(stepSchema),
  continued_trajectory_ref: z.string().nullish(),
  get subagent_trajectories() {
    return z.array(trajectorySchema).nullish();
  },
});

export type Trajectory = z.infer<typeof trajectorySchema>;
export type AtifStep = z.infer<typeof stepSchema>;
export type Result = z.infer<typeof resultSchema>;
export type Reference = z.infer<typeof referenceSchema>;
