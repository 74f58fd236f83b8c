import * as z from 'zod';
import { unknownable } from '@/lib/model/fields';

const text = unknownable(z.string());
const anything = z.unknown().default(null);

const traceSchema = z.object({
  object: z.literal('trace'),
  id: z.string().min(1),
  workflow_name: text,
  group_id: anything,
});

export const spanSchema = z.object({
  object: z.literal('trace.span'),
  id: z.string().min(1),
  trace_id: z.string().min(1),
  parent_id: text,
  started_at: text,
  ended_at: text,
  error: unknownable(z.object({ message: text })),
  /** The fields of all types of span. A type that is not known still links its children to its parent. */
  span_data: z.object({
    type: z.string(),
    name: text,
    from_agent: text,
    to_agent: text,
    model: text,
    input: anything,
    output: anything,
    mcp_data: anything,
    usage: anything,
    data: unknownable(z.object({ sdk_span_type: anything, agent_name: anything })),
    /** The SDK leaves these two out of a response span's JSON, unless the processor puts them back. */
    _input: anything,
    _response: unknownable(
      z.object({
        model: text,
        instructions: anything,
        output: anything,
        usage: anything,
        previous_response_id: anything,
        conversation: anything,
      }),
    ),
  }),
});

export const recordSchema = z.discriminatedUnion('object', [traceSchema, spanSchema]);

export type SdkSpan = z.infer<typeof spanSchema>;
