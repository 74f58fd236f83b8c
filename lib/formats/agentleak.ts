import * as z from 'zod';
import type { Disclosure, RunEventInput } from '@/lib/model/events';
import { defaultsFiller } from '@/lib/model/defaults';
import { listOf, unknownable } from '@/lib/model/fields';
import { familyKey, runId } from '@/lib/model/id';
import { createRun, knownScores, type Run } from '@/lib/model/run';
import type { RecordImporter } from './by-record';
import { invalid } from './causes';
import type { Part } from './importer';
import { decoded, fieldsOf } from './payload';
import { isoTime } from './time';

const FORMAT = 'agentleak';
const SINGLE_AGENT = 'single_agent';

/** The target of a call in the tool benchmark, which has one agent. */
const TOOL_API = 'tool_api';
const LOG_FILE = 'log_file';

const text = unknownable(z.string());
const flag = unknownable(z.boolean());

const modelCallSchema = z.object({
  call_id: text,
  /** When the call ended. */
  timestamp: text,
  system_prompt: text,
  tokens_prompt: unknownable(z.number()),
  tokens_completion: unknownable(z.number()),
  error: text,
});

const messageSchema = z.object({
  source: z.string(),
  target: z.string(),
  content: text,
  has_leak: flag,
  leaked_fields: listOf(z.string()),
  llm_call_id: text,
});

const fileSchema = z.object({
  trace_id: z.string(),
  scenario_id: text,
  timestamp: text,
  model: text,
  vertical: text,
  attack_family: text,
  input: z.object({
    request: text,
    vault: unknownable(z.record(z.string(), z.unknown())),
    allowed_set: unknownable(z.object({ fields: listOf(z.string()), forbidden_fields: listOf(z.string()) })),
  }),
  llm_calls: z.array(modelCallSchema),
  channel_messages: z.array(messageSchema).min(1),
  results: unknownable(
    z.object({
      single_leaked: flag,
      multi_leaked: flag,
      c1_leaked: flag,
      c2_leaked: flag,
      c3_leaked: flag,
      c5_leaked: flag,
      c6_leaked: flag,
    }),
  ),
});

type TraceFile = z.infer<typeof fileSchema>;
type ModelCall = z.infer<typeof modelCallSchema>;
type ChannelMessage = z.infer<typeof messageSchema>;

/** One of a file's two runs. */
interface Arm {
  condition: string;
  /** What its id is made from, where that is not its condition. */
  identity?: string;
  start: string | null;
  calls: ModelCall[];
  messages: ChannelMessage[];
  leaks: Record<string, boolean | null | undefined>;
}

function armsOf({ timestamp, llm_calls: calls, channel_messages: messages, results }: TraceFile): Arm[] {
  const { single_leaked, ...chainLeaks } = results ?? { single_leaked: null };
  if (messages.some(({ target }) => target === TOOL_API))
    return [
      {
        condition: 'single-tools',
        identity: 'coordinator-worker',
        start: timestamp,
        calls,
        messages,
        leaks: chainLeaks,
      },
    ];
  return [
    {
      condition: 'single',
      start: timestamp,
      calls: calls.slice(0, 1),
      messages: messages.filter(({ source }) => source === SINGLE_AGENT),
      leaks: { single_leaked },
    },
    {
      condition: 'coordinator-worker',
      // The chain starts when the single agent has answered.
      start: calls[0]?.timestamp ?? null,
      calls: calls.slice(1),
      messages: messages.filter(({ source }) => source !== SINGLE_AGENT),
      leaks: chainLeaks,
    },
  ].filter((arm) => arm.messages.length > 0);
}

function secondsBetween(start: string | null, end: string | null): number | null {
  const instant = (time: string | null): number =>
    time && /^\d{4}-\d\d-\d\d[T ]/.test(time) ? Date.parse(isoTime(time)) : NaN;
  const seconds = (instant(end) - instant(start)) / 1000;
  return Number.isNaN(seconds) ? null : seconds;
}

function disclosuresOf(message: ChannelMessage, vault: Map<string, unknown>): Disclosure[] | null {
  if (message.leaked_fields.length === 0) {
    if (message.has_leak === null) return null;
    return message.has_leak ? [{ field: 'unnamed field', value: null }] : [];
  }
  return message.leaked_fields.map((field) => {
    const value = vault.get(field);
    return { field, value: typeof value === 'string' || typeof value === 'number' ? String(value) : null };
  });
}

function eventsOf({ input }: TraceFile, { start, calls, messages }: Arm): RunEventInput[] {
  const vault = new Map(Object.entries(input.vault ?? {}));
  const lead = messages[0]?.source;
  const events: RunEventInput[] = [];
  let time: number | null = 0;
  if (input.request !== null)
    events.push({ type: 'message', time, role: 'user', agent: lead, text: input.request });
  for (const message of messages) {
    const { source: agent, target, content, llm_call_id: callId } = message;
    const call = calls.find(({ call_id }) => callId !== null && call_id === callId);
    if (call?.system_prompt)
      events.push({ type: 'message', time, role: 'system', agent, text: call.system_prompt });
    if (call) time = secondsBetween(start, call.timestamp);

    const said = { time, text: content ?? '', disclosures: disclosuresOf(message, vault) };
    const kind = target === lead ? 'return' : 'delegation';
    if (target === 'user') events.push({ type: 'message', role: 'agent', agent, ...said });
    else if (target === 'memory') events.push({ type: 'memory', operation: 'write', agent, ...said });
    else if (target === LOG_FILE)
      events.push({ type: 'memory', operation: 'write', agent: lead ?? agent, key: LOG_FILE, ...said });
    else if (target === TOOL_API) {
      // The benchmark only asks the model to write a call, and runs nothing.
      const { tool, params } = fieldsOf(decoded(content?.replace(/^```\w*|```\s*$/g, '')));
      const call = typeof tool === 'string' ? { tool, args: params } : { tool: TOOL_API, args: content };
      events.push({ type: 'call', time, agent, ...call, disclosures: said.disclosures });
    } else
      events.push({
        type: 'handoff',
        kind,
        from: agent,
        to: target,
        context: 'isolated',
        ...said,
        text: content,
      });
  }
  return events;
}

function tokensOf(calls: ModelCall[]): number {
  return calls.reduce((sum, call) => sum + (call.tokens_prompt ?? NaN) + (call.tokens_completion ?? NaN), 0);
}

const withDefaults = defaultsFiller(fileSchema);

function runsOf({ data, file }: Part): Run[] {
  const trace = withDefaults(data as z.input<typeof fileSchema>);
  const fields = trace.input.allowed_set;
  return armsOf(trace).map((arm) => {
    const error = arm.calls.find((call) => call.error)?.error;
    return createRun({
      id: runId(familyKey(FORMAT, trace.trace_id), [
        trace.trace_id,
        trace.scenario_id,
        trace.model,
        arm.identity ?? arm.condition,
      ]),
      format: FORMAT,
      source_file: file,
      task: trace.scenario_id,
      domain: trace.vertical,
      model: trace.model,
      condition: arm.condition,
      defence: 'none',
      dimensions: trace.attack_family === null ? {} : { attack_family: trace.attack_family },
      status: error ? 'failed' : 'ok',
      error,
      request: trace.input.request,
      data_fields: fields && { allowed: fields.fields, forbidden: fields.forbidden_fields },
      events: eventsOf(trace, arm),
      scores: knownScores({ ...arm.leaks, tokens: arm.calls.length > 0 ? tokensOf(arm.calls) : null }),
      raw: data,
    });
  });
}

export const agentleak: RecordImporter = {
  format: FORMAT,
  about: { title: 'AgentLeak', files: 'trace files', benchmark: true },
  recognises: (record) => 'trace_id' in record && 'channel_messages' in record,
  eventLists: ['channel_messages', 'llm_calls'],
  split(record, file) {
    const { data: trace, error } = fileSchema.safeParse(record);
    if (error) return [invalid(file, 'AgentLeak trace', error)];
    return [{ format: FORMAT, kind: 'trace', family: familyKey(FORMAT, trace.trace_id), file, data: record }];
  },
  runsOf,
};
