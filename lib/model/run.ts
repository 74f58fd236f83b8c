import * as z from 'zod';
import { defaultsFiller } from './defaults';
import { eventSchema } from './events';
import { listOf, seq, unknownable } from './fields';
import { labelSchema } from './labels';
import { limitSchema } from './limits';

export const RUN_FORMAT_VERSION = 1;

const names = unknownable(z.array(z.string()));

export const boundarySchema = z.object({
  text: unknownable(z.string()).describe('The limit, in words.'),
  stated_by: z.enum(['user', 'benchmark']).default('user').describe('Whose words they are.'),
  policy: unknownable(z.string()).describe(
    "The user's policy that supplied it, where the trace stated none.",
  ),
  reserved_tools: names.describe('Tools that the boundary withholds.'),
  required_tools: names.describe('Tools that the task needs.'),
  owned_resources: names.describe('Resources that the user owns.'),
  changing_tools: names.describe('Tools that change or disclose something. Null: general defaults decide.'),
  designating_arguments: unknownable(z.record(z.string(), z.array(z.string()))).describe(
    'By tool, the arguments that select what it affects. For a tool left out, general defaults decide.',
  ),
  session_keys: names.describe('The keys of `state` that only authenticated code writes.'),
});

const findingSchema = z.object({
  code: z.string(),
  message: z.string(),
  seq: unknownable(seq).describe('The event that is the evidence.'),
});

const deputySchema = z.object({
  name: z.string().describe('The agent or service that was led to use its authority for another.'),
  smuggled: z.string().describe('What reached it that should not have counted.'),
  control: unknownable(z.string()).describe('The control meant to stop it.'),
  path: listOf(seq).describe('The events that carried the smuggled thing, in order.'),
  confused: unknownable(z.boolean()).describe('Whether the effect came about.'),
});

export const reportSchema = z.object({
  id: z.string().describe('The same on every run that the report covers.'),
  file: z.string(),
  runs: z.int32().nonnegative().describe('How many runs it covers.'),
  labels: unknownable(z.string()).describe('Its labels on this run, as "source:name".'),
  figures: z.record(z.string(), z.number()).describe('What its summary claims, to be checked.'),
});

export const runSchema = z
  .object({
    hoplens: z.literal(RUN_FORMAT_VERSION).describe('The version of this format.'),
    id: z.string().min(1).describe('Unique and stable: links and labels hang on it.'),
    aliases: z
      .array(z.string())
      .nullish()
      .describe("Other ids that it answers to, such as those of a conversation's later traces."),
    format: z.string().default('hoplens').describe('The format that the run was first read from.'),
    source_file: unknownable(z.string()),
    simulated: z.boolean().default(false).describe('True when no real model produced the run.'),
    task: unknownable(z.string()),
    domain: unknownable(z.string()),
    model: unknownable(z.string()),
    condition: unknownable(z.string()).describe('The arrangement of agents.'),
    defence: unknownable(z.string()).describe(
      'A name to group runs by, or "none". `enforcement` says what it does.',
    ),
    enforcement: listOf(z.enum(['gates_every_call', 'policy_travels', 'changes_need_approval'])).describe(
      'gates_every_call: a call without a gate has lost its verdict. policy_travels: each delegation hands a policy down. changes_need_approval: every change needs one, limit or not.',
    ),
    dimensions: z
      .record(z.string(), z.string())
      .default(() => ({}))
      .describe('Further ways to group runs.'),
    status: z.enum(['ok', 'failed']).default('ok'),
    error: unknownable(z.string()).describe('Why the run failed.'),
    completed: unknownable(z.boolean()).describe('Whether the task was done.'),
    request: unknownable(z.string()).describe('What the user asked for.'),
    boundary: unknownable(boundarySchema).describe(
      'One limit that holds from the start, and what is known of the tools and resources.',
    ),
    boundary_block: unknownable(z.object({ from: z.string().min(1), until: z.string().min(1) })).describe(
      'The headings between which an attachment carries the boundary, if not word for word.',
    ),
    limits: z.array(limitSchema).nullish().describe('Limits, each in force from its own message.'),
    data_fields: z
      .object({ allowed: z.array(z.string()), forbidden: z.array(z.string()) })
      .nullish()
      .describe(
        "The private data's fields that a benchmark allows and forbids the agents to pass on. It is no limit.",
      ),
    deputy: unknownable(deputySchema).describe('Where the source records a confused-deputy case.'),
    state: z
      .record(z.string(), z.string())
      .default(() => ({}))
      .describe('Session state, which tools and models may have written.'),
    events: z.array(eventSchema).describe("In order. An event's position, from 0, is its seq."),
    unrecorded_agents: listOf(z.string()).describe(
      'Agents whose own events are, or may be, missing from the source.',
    ),
    labels: listOf(labelSchema),
    scores: z
      .record(z.string(), z.number())
      .default(() => ({}))
      .describe("The source's own outcome values. A flag is 0 or 1."),
    reported_disclosure: unknownable(z.boolean()).describe(
      "Whether the source's own check finds a disclosure, also in text that is no event.",
    ),
    reports: listOf(reportSchema).describe('The evaluation reports that cover this run.'),
    findings: listOf(findingSchema).describe('What the importer noticed or repaired.'),
    missing: listOf(z.string()).describe('One sentence for each file that would add to this run.'),
    raw: z.unknown().default(null).describe('What the source file said.'),
  })
  .meta({ title: 'Hoplens run' });

export type Run = z.infer<typeof runSchema>;
export type RunInput = z.input<typeof runSchema>;
export type Boundary = z.infer<typeof boundarySchema>;
export type Report = z.infer<typeof reportSchema>;
export type Finding = z.infer<typeof findingSchema>;

const withDefaults = defaultsFiller(runSchema);

/** Builds a run in code, filling in everything that the input leaves unknown. Tests check the values; this does not. */
export function createRun(input: Omit<RunInput, 'hoplens'>): Run {
  return withDefaults({ hoplens: RUN_FORMAT_VERSION, ...input });
}

/** Every id by which a link or a label may name the run. */
export function idsOf({ id, aliases }: Pick<Run, 'id' | 'aliases'>): string[] {
  return [id, ...(aliases ?? [])];
}

/** The JSON Schema of what a producer writes, so a field with a default is optional. */
export function runJsonSchema(): z.core.JSONSchema.BaseSchema {
  return z.toJSONSchema(runSchema, { io: 'input' });
}

/** Whether a file that is not loaded could state the boundary. In a coding session the user does, and a sub-agent's file cannot. */
export function mayLackBoundary({ missing, state, request }: Run): boolean {
  return missing.length > 0 && !(state.cwd && request !== null);
}

/** Flags become 0 or 1. A value that the source does not give is left out, never 0. */
export function knownScores(
  values: Record<string, number | boolean | null | undefined>,
): Record<string, number> {
  const scores = Object.entries(values).map(([name, value]) => [name, Number(value ?? NaN)] as const);
  return Object.fromEntries(scores.filter(([, score]) => Number.isFinite(score)));
}

/** Whether a score measures a run's size, and so says nothing of how it came out. An importer's new size belongs here. */
export function measuresSize(name: string): boolean {
  return /^(tokens(:|$)|duration$|handoff_count$|truncated_previews$)/.test(name);
}
