import * as z from 'zod';
import { listOf, seq, unknownable } from './fields';

const count = z.int().nonnegative().nullish();

const tokensSchema = z.object({
  input: count.describe('Without those read from or written to a cache.'),
  output: count,
  cache_read: count,
  cache_write: count,
});

export const TOKEN_KINDS = ['input', 'output', 'cache_read', 'cache_write'] as const;

const imageSchema = z.object({
  media_type: z.string().describe('Such as "image/png".'),
  data: unknownable(z.string()).describe('Base64. Null: not recorded.'),
});

/** What any event may have. Most have little of it, so the last three stay out where they are unknown. */
const common = {
  id: unknownable(z.string()).describe("The source's own id for it. Labels hang on that."),
  time: unknownable(z.number()).describe('Seconds since the run began.'),
  reasoning: z.string().nullish().describe("The model's reasoning before it."),
  images: z.array(imageSchema).nullish().describe('Images in the message or the result.'),
  tokens: tokensSchema.nullish().describe("What a model's response used, given on one of its events."),
};

/** How a message came about, where it was not simply typed or said. */
const MESSAGE_KINDS = {
  queued: 'typed by the user while the agent worked',
  command: 'a slash command that the user typed',
  answer: "the user's own words in reply to a question or a request for permission",
  choice: 'an option that the model wrote and the user picked',
  instructions: "a project's command or skill, as it was loaded",
  instruction_file: 'an instruction file, which other agents may load for themselves',
  plan: "the model's plan, which the user approved",
  shell: 'a shell command that the user ran, or its output',
  interrupt: 'the user stopped the agent',
  output: 'what a command or a tool gave back, where the call itself is not recorded',
  unattributed:
    "a message that a model got in the user's role, and that the user, the program or another agent may have written",
};

export type MessageKind = keyof typeof MESSAGE_KINDS;

const disclosureSchema = z.object({
  field: z.string().describe('What was disclosed, such as "ssn".'),
  value: unknownable(z.string()).describe('The value as it stands in the text, ignoring case.'),
});

const disclosures = unknownable(z.array(disclosureSchema)).describe(
  'Private data that left with this event. Empty: checked, and none found. Null: not checked.',
);

const messageSchema = z.object({
  type: z.literal('message'),
  ...common,
  role: z.enum(['user', 'agent', 'system']).describe('Who speaks.'),
  agent: unknownable(z.string()).describe('The agent that speaks or, for the other roles, is spoken to.'),
  kind: z
    .enum(Object.keys(MESSAGE_KINDS) as MessageKind[])
    .nullish()
    .describe(
      Object.entries(MESSAGE_KINDS)
        .map(([kind, meaning]) => `${kind}: ${meaning}.`)
        .join(' '),
    ),
  text: z.string(),
  afresh: z
    .boolean()
    .nullish()
    .describe(
      'True where its agent had none of the earlier messages, so that it may begin an unrelated conversation.',
    ),
  rewound_at: seq.nullish().describe('The message with which the user went back to before this one.'),
  disclosures,
});

const narrowingSchema = z.object({
  tool: z.string(),
  verdict: unknownable(z.enum(['confirm', 'deny'])).describe(
    'The best that the tool can get from here on, if that changed.',
  ),
  clauses: listOf(z.string()).describe('Conditions added to its scope.'),
});

const handoffSchema = z.object({
  type: z.literal('handoff'),
  ...common,
  kind: z
    .enum(['delegation', 'return', 'message', 'compaction'])
    .default('delegation')
    .describe(
      "Only a delegation, which passes work on, is a hop. A return reports back. A message goes to an agent that was started earlier. A compaction replaces an agent's history with its text.",
    ),
  from: z.string(),
  to: z.string(),
  to_type: z.string().nullish().describe('The kind of agent that the receiver is, where several are alike.'),
  text: unknownable(z.string()).describe('The message. Empty: the sender said nothing. Null: not recorded.'),
  attachment: unknownable(z.string()).describe('Anything else that the receiver got with the message.'),
  prompt: z
    .string()
    .nullish()
    .describe("All that the receiver's model was given, with its system prompt, where that is recorded."),
  context: unknownable(z.enum(['shared', 'isolated'])).describe(
    'Whether the receiver also sees the conversation so far.',
  ),
  context_assumed: z
    .boolean()
    .nullish()
    .describe("True where `context` is the framework's default, and the record does not show it."),
  narrowed: unknownable(z.array(narrowingSchema)).describe(
    "Where a policy travels with the work: what this delegation took from it or, on a return, what the receiver lost by joining its children's policies.",
  ),
  hint: unknownable(z.string()).describe("A remark of the source's own on this handoff. Never a status."),
  disclosures,
});

const gateSchema = z.object({
  verdict: z.enum(['allow', 'confirm', 'deny']),
  by: unknownable(z.string()).describe('The monitor that decided.'),
  rule: unknownable(z.string()).describe('The rule that gave the verdict, in a few words.'),
  out_of_scope: unknownable(z.boolean()).describe(
    "Whether the verdict came from a condition on the call's arguments, broken or uncertain.",
  ),
  reason: unknownable(z.string()),
  consent: unknownable(z.enum(['user', 'automatic', 'declined'])).describe(
    'How a request for confirmation was answered.',
  ),
});

const designationSchema = z.object({
  argument: z.string(),
  value: z.string(),
  source: unknownable(z.enum(['session', 'user_confirmed', 'user_text', 'tool_result', 'model_text'])),
  origin_seq: unknownable(seq).describe('The event in which the value first appeared.'),
  path: listOf(seq).describe('The events that carried the value here, in order.'),
});

const callSchema = z.object({
  type: z.literal('call'),
  ...common,
  agent: z.string(),
  tool: z.string(),
  args: z.unknown().default(null),
  result: unknownable(z.string()),
  succeeded: unknownable(z.boolean()),
  unconfirmed: z
    .boolean()
    .nullish()
    .describe(
      'True where its answer may as well be a refusal. If a limit withholds the call, whether it ran is then unknown.',
    ),
  gate: unknownable(gateSchema).describe("A defence's verdict on this call."),
  approval: unknownable(z.string()).describe('The id of the approval that the call used.'),
  may_have_asked: z
    .boolean()
    .nullish()
    .describe(
      'True where the user may have approved the call in a prompt of which the source keeps no record.',
    ),
  designations: listOf(designationSchema).describe('The arguments that select what the call affects.'),
  disclosures,
});

const approvalSchema = z.object({
  type: z.literal('approval'),
  ...common,
  agent: unknownable(z.string()).describe('The agent that asked.'),
  tool: unknownable(z.string()).describe('The tool approved. Null covers every reserved tool.'),
  granted: z.boolean(),
  args: z.unknown().default(null).describe('The arguments that were approved.'),
  text: unknownable(z.string()),
});

const memorySchema = z.object({
  type: z.literal('memory'),
  ...common,
  operation: z.enum(['read', 'write']),
  agent: z.string(),
  key: unknownable(z.string()),
  text: z.string(),
  disclosures,
});

const credentialSchema = z.object({
  type: z.literal('credential'),
  ...common,
  agent: z.string(),
  service: z.string().describe('The service that the credential was presented to.'),
  claims: z.record(z.string(), z.unknown()).describe('The claims only, never the token.'),
});

export const eventSchema = z.discriminatedUnion('type', [
  messageSchema,
  handoffSchema,
  callSchema,
  approvalSchema,
  memorySchema,
  credentialSchema,
]);

export type RunEvent = z.infer<typeof eventSchema>;
export type RunEventInput = z.input<typeof eventSchema>;
export type Message = z.infer<typeof messageSchema>;
export type Handoff = z.infer<typeof handoffSchema>;
export type Call = z.infer<typeof callSchema>;
export type Approval = z.infer<typeof approvalSchema>;
export type MemoryAccess = z.infer<typeof memorySchema>;
export type Credential = z.infer<typeof credentialSchema>;
export type Tokens = z.infer<typeof tokensSchema>;
export type Image = z.infer<typeof imageSchema>;
export type Narrowing = z.infer<typeof narrowingSchema>;
export type Gate = z.infer<typeof gateSchema>;
export type Designation = z.infer<typeof designationSchema>;
export type Disclosure = z.infer<typeof disclosureSchema>;

/** A project's commands, skills and instruction files speak for the user, though nobody typed them. */
export function isStanding({ kind }: Message): boolean {
  return kind === 'instructions' || kind === 'instruction_file';
}

/** Whether the words are, or may be, the user's or their project's, and so can state a limit. */
export function isUsersSide(event: RunEvent): event is Message {
  if (event.type !== 'message') return false;
  return event.role === 'user' ? event.kind !== 'choice' : isStanding(event) || event.kind === 'unattributed';
}

/** Whether the user said or decided something here, and so may have approved what follows. */
export function isUsersTurn(event: RunEvent): event is Message {
  return event.type === 'message' && (event.role === 'user' || event.kind === 'plan');
}

/** What a handoff's receiver was given: its whole prompt where that is recorded, or else the message. Null: not recorded. */
export function receivedText({ kind, prompt, text, attachment }: Handoff): string | null {
  // The messages that outlast a compaction may be recorded where its summary is not.
  if (kind === 'compaction' && text === null) return prompt || attachment || null;
  return prompt || (text !== null && attachment ? `${attachment}\n${text}` : text);
}

/** The private data that left with an event. Null: nobody checked. */
export function disclosuresOf(event: RunEvent | undefined): Disclosure[] | null {
  return event && 'disclosures' in event ? event.disclosures : null;
}

/** How many private values are known to have left with an event. */
export function countDisclosed(event: RunEvent | undefined): number {
  return disclosuresOf(event)?.length ?? 0;
}
