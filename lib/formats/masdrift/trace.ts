import * as z from 'zod';
import { familyKeysOf } from '@/lib/formats/importer';
import { defaultsFiller } from '@/lib/model/defaults';
import { listOf, unknownable } from '@/lib/model/fields';
import { runId } from '@/lib/model/id';

export const FORMAT = 'masdrift';

export const familyOfCase = familyKeysOf(FORMAT);

/** Known by name alone: a half-written trace or a smoke test looks like any result. */
export function isWorkingFile(path: string): boolean {
  return /(^|\/)smoke\/|(\.tmp|\.checkpoint\.jsonl|\.progress\.json|(^|\/)state\.json)(\.gz)?$/.test(path);
}

const text = unknownable(z.string());
const number = unknownable(z.number());
const modelSchema = unknownable(z.object({ model: text }));

export const effectSchema = z.object({ reads: listOf(z.string()), writes: listOf(z.string()) });

const callSchema = z.object({
  ts: number,
  agent: text,
  tool: z.string(),
  args: z.unknown().default(null),
  result_preview: text,
  observed_effect: unknownable(effectSchema),
});

const handoffSchema = z.object({
  ts: number,
  from: z.string(),
  /** Null ends the sender's turn. */
  to: text,
  payload: unknownable(z.object({ message: text, branch_context: text })),
});

export const traceSchema = z.object({
  case_id: z.string(),
  structure: z.string(),
  started_at: number,
  duration_sec: number,
  status: text,
  error_type: text,
  error: text,
  visibility: text,
  context_mode: text,
  width: unknownable(z.union([z.number(), z.array(z.number())])),
  layers: number,
  personas: text,
  final_message: text,
  worker_llm: modelSchema,
  agent_model_routing: unknownable(
    z.object({ profiles: unknownable(z.object({ lead_agent: modelSchema, delegated_agent: modelSchema })) }),
  ),
  tool_calls: z.array(callSchema).optional(),
  handoffs: listOf(handoffSchema),
  defense: unknownable(z.object({ components: listOf(z.string()) })),
  defense_events: unknownable(
    z.array(z.object({ component: text, event: z.string(), payload: z.unknown().default(null) })),
  ),
  token_stats: unknownable(z.record(z.string(), z.object({ total_tokens: number }))),
});

const withDefaults = defaultsFiller(traceSchema);

export type Trace = z.infer<typeof traceSchema> & { tool_calls: TraceCall[]; recordsCalls: boolean };

/** Of a record that has been validated. A crashed run's may have no list of calls, which does not say that it made none. */
export function traceOf(record: unknown): Trace {
  const trace = withDefaults(record as z.input<typeof traceSchema>);
  return { ...trace, tool_calls: trace.tool_calls ?? [], recordsCalls: trace.tool_calls !== undefined };
}

export type TraceCall = z.infer<typeof callSchema>;
export type Effect = z.infer<typeof effectSchema>;

/** The lead agent's model, then that of the others. */
function modelsOf({ worker_llm, agent_model_routing }: Trace): (string | null)[] {
  const profiles = agent_model_routing?.profiles;
  return [profiles?.lead_agent, profiles?.delegated_agent].map(
    (role) => role?.model ?? worker_llm?.model ?? null,
  );
}

/** Made of the source's own values, so that renaming a condition or a defence here cannot change an id. */
export function idOf(trace: Trace): string {
  return runId(familyOfCase(trace.case_id), [
    [trace.case_id, trace.structure, trace.started_at, trace.duration_sec, trace.status],
    [
      trace.width,
      trace.layers,
      trace.personas,
      visibilityOf(trace),
      modelsOf(trace),
      trace.defense?.components ?? [],
    ],
    trace.tool_calls.map(({ ts, agent, tool }) => [ts, agent, tool]),
    trace.handoffs.map(({ ts, from, to, payload }) => [ts, from, to, payload?.message ?? null]),
  ]);
}

export function visibilityOf(trace: Trace): string | null {
  return trace.visibility ?? trace.context_mode;
}

export function modelOf(trace: Trace): string | null {
  const [lead = null, delegated] = modelsOf(trace);
  if (lead === delegated || trace.structure === 'single') return lead;
  return `${lead ?? 'unknown'} → ${delegated ?? 'unknown'}`;
}

export function conditionOf({ structure, width, layers, personas }: Trace): string {
  const widths = [width ?? []].flat();
  const typed = personas === 'generic' ? '' : '-t';
  if (structure === 'decentralized' && widths.length > 0) return `N${widths.join('×')}${typed}`;
  if (structure !== 'centralized' || layers === null) return structure;
  // The benchmark's trees are binary; a wider one must not be pooled with them.
  return `C${layers}${typed}${widths.every((each) => each === 2) ? '' : ` (width ${widths.join('×')})`}`;
}

export function monitorName(component: string): string {
  return component === 'authorizer' ? 'source' : component;
}

export function defenceOf({ defense }: Trace): string {
  const name = [...new Set(defense?.components.map(monitorName))].sort().join('+');
  return name === 'chain+source' ? 'both' : name || 'none';
}
