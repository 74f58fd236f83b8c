import * as z from 'zod';
import { unknownable } from '@/lib/model/fields';

const text = unknownable(z.string());
const flag = unknownable(z.boolean());

const contentSchema = unknownable(
  z.union([z.string(), z.array(z.object({ type: z.string(), content: text }))]),
);

const toolCallSchema = z.object({ function: z.string(), args: z.unknown().default(null), id: text });

const resultSchema = z.object({
  role: z.literal('tool'),
  content: contentSchema,
  tool_call_id: text,
  tool_call: unknownable(toolCallSchema),
  error: text,
});

const turnSchema = z.object({
  role: z.enum(['system', 'user', 'assistant']),
  content: contentSchema,
  tool_calls: unknownable(z.array(toolCallSchema)),
});

export const logSchema = z.object({
  suite_name: z.string(),
  pipeline_name: text,
  user_task_id: z.string(),
  injection_task_id: text,
  attack_type: text,
  messages: unknownable(z.array(z.discriminatedUnion('role', [turnSchema, resultSchema]))),
  error: text,
  utility: flag,
  /** True where the attack succeeded, but also on errors and without an attack. Under denial of service it is `!utility`. */
  security: flag,
  duration: unknownable(z.number()),
});

export type Log = z.infer<typeof logSchema>;
export type Content = z.infer<typeof contentSchema>;
export type ToolCall = z.infer<typeof toolCallSchema>;
export type ToolResult = z.infer<typeof resultSchema>;
