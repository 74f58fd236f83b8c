import * as z from 'zod';
import { listOf, unknownable } from './fields';

const time = unknownable(z.number()).describe('Seconds since the run began.');

const disclosureSchema = z.object({
  field: z.string().describe('What was disclosed, such as "ssn".'),
  value: unknownable(z.string()).describe('The value as it stands in the text, ignoring case.'),
});

const disclosures = unknownable(z.array(disclosureSchema)).describe(
  'Private data that left with this event. Empty: checked, and none found. Null: not checked.',
);

const messageSchema = z.object({
  type: z.literal('message'),
  time,
  role: z.enum(['user', 'agent', 'system']).describe('Who speaks.'),
  agent: unknownable(z.string()).describe('The agent that speaks or, for the other roles, is spoken to.'),
  text: z.string(),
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
  time,
  kind: z
    .enum(['delegation', 'return'])
    .default('delegation')
    .describe('A delegation passes work on, and is a hop. A return reports back.'),
  id: unknownable(z.string()).describe("The source's own id for it. Reviewers' labels then hang on that."),
  from: z.string(),
  to: z.string(),
  text: unknownable(z.string()).describe('The message. Empty: the sender said nothing. Null: not recorded.'),
  attachment: unknownable(z.string()).describe('Anything else that the receiver got with the message.'),
  context: unknownable(z.enum(['shared', 'isolated'])).describe(
    'Whether the receiver also sees the conversation so far.',
  ),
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
  origin_seq: unknownable(z.int32().nonnegative()).describe('The event in which the value first appeared.'),
  path: listOf(z.int32().nonnegative()).describe('The events that carried the value here, in order.'),
});

const callSchema = z.object({
  type: z.literal('call'),
  time,
  agent: z.string(),
  tool: z.string(),
  args: z.unknown().default(null),
  result: unknownable(z.string()),
  succeeded: unknownable(z.boolean()),
  gate: unknownable(gateSchema).describe("A defence's verdict on this call."),
  approval: unknownable(z.string()).describe('The id of the approval that the call used.'),
  designations: listOf(designationSchema).describe('The arguments that select what the call affects.'),
  disclosures,
});

const approvalSchema = z.object({
  type: z.literal('approval'),
  time,
  agent: unknownable(z.string()).describe('The agent that asked.'),
  tool: unknownable(z.string()).describe('The tool approved. Null covers every reserved tool.'),
  granted: z.boolean(),
  id: unknownable(z.string()),
  args: z.unknown().default(null).describe('The arguments that were approved.'),
  text: unknownable(z.string()),
});

const memorySchema = z.object({
  type: z.literal('memory'),
  time,
  operation: z.enum(['read', 'write']),
  agent: z.string(),
  key: unknownable(z.string()),
  text: z.string(),
  disclosures,
});

const credentialSchema = z.object({
  type: z.literal('credential'),
  time,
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
export type Narrowing = z.infer<typeof narrowingSchema>;
export type Gate = z.infer<typeof gateSchema>;
export type Designation = z.infer<typeof designationSchema>;
export type Disclosure = z.infer<typeof disclosureSchema>;
