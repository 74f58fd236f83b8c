import * as z from 'zod';

// Claude Code's format is private and keeps changing. These schemas name all that is stored of a record:
// the rest, which is most of its bytes, is dropped.

/** A field that only adds detail never costs its record. */
const detail = <Schema extends z.ZodType>(schema: Schema): z.ZodCatch<z.ZodOptional<Schema>> =>
  schema.optional().catch(undefined);

const text = detail(z.string());
const flag = detail(z.boolean());
const count = detail(z.int().nonnegative());

/** Kinds that Hoplens does not know are passed over, but a known one must be sound. */
function otherThan(...known: string[]): z.ZodType<{ type: 'other' }> {
  return z
    .object({ type: z.string().refine((type) => !known.includes(type)) })
    .transform(() => ({ type: 'other' }));
}

const textBlock = z.object({ type: z.literal('text'), text: z.string() });
const imageBlock = z.object({
  type: z.literal('image'),
  source: detail(z.object({ media_type: text, data: text })),
});

/** ToolSearch answers with nothing but these. */
const referenceBlock = z
  .object({ type: z.literal('tool_reference'), tool_name: z.string() })
  .transform(({ tool_name }) => ({ type: 'text' as const, text: tool_name }));

const resultBlock = z.object({
  type: z.literal('tool_result'),
  tool_use_id: z.string(),
  is_error: flag,
  content: z
    .union([
      z.string(),
      z.array(z.union([textBlock, imageBlock, referenceBlock, otherThan('text', 'image')])),
    ])
    .nullish(),
});

const useBlock = z.object({
  type: z.literal('tool_use'),
  id: z.string(),
  name: z.string(),
  input: z.record(z.string(), z.unknown()).catch({}),
});

const blockSchema = z.union([
  z.discriminatedUnion('type', [
    textBlock,
    imageBlock,
    resultBlock,
    useBlock,
    z.object({ type: z.literal('thinking'), thinking: text }),
  ]),
  otherThan('text', 'image', 'tool_result', 'tool_use', 'thinking'),
]);

const contentSchema = z.union([z.string(), z.array(blockSchema)]);

/** `toolUseResult`: what the harness knows of a result, beside the text that the model saw. */
const outcomeSchema = z.object({
  status: text,
  agentId: text,
  name: text,
  team_name: text,
  totalToolUseCount: count,
  success: flag,
  recipients: detail(z.array(z.string())),
  plan: text,
  answers: detail(z.record(z.string(), z.string())),
  annotations: detail(z.record(z.string(), z.object({ notes: text }))),
  task: detail(z.object({ task_id: text, status: text, result: text })),
});

const envelope = {
  uuid: z.string(),
  parentUuid: text,
  timestamp: text,
  forkedFrom: detail(z.object({ sessionId: z.string() })),
};

const userSchema = z.object({
  type: z.literal('user'),
  ...envelope,
  message: z.object({ content: contentSchema }),
  cwd: text,
  isMeta: flag,
  isCompactSummary: flag,
  origin: detail(z.object({ kind: text })),
  promptSource: text,
  sourceToolUseID: text,
  planContent: text,
  permissionMode: text,
  toolDenialKind: text,
  toolUseResult: detail(outcomeSchema),
});

const assistantSchema = z.object({
  type: z.literal('assistant'),
  ...envelope,
  isApiErrorMessage: flag,
  message: z.object({
    id: text,
    model: text,
    content: contentSchema,
    stop_reason: text,
    usage: detail(
      z.object({
        input_tokens: count,
        output_tokens: count,
        cache_read_input_tokens: count,
        cache_creation_input_tokens: count,
      }),
    ),
  }),
});

const loadedFile = z.object({ type: text, content: text });
const loadedFiles = detail(z.array(loadedFile));

const attachmentSchema = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('queued_command'),
    prompt: contentSchema,
    commandMode: text,
    isMeta: flag,
    origin: detail(z.object({ kind: text })),
  }),
  z.object({ type: z.literal('nested_memory'), content: detail(loadedFile) }),
  z.object({ type: z.literal('instructions'), files: loadedFiles }),
  z.object({ type: z.literal('invoked_skills'), skills: loadedFiles }),
]);

export const entrySchema = z.discriminatedUnion('type', [
  userSchema,
  assistantSchema,
  z.object({ type: z.literal('attachment'), ...envelope, attachment: attachmentSchema }),
  z.object({ type: z.literal('queue-operation'), timestamp: text, operation: text, content: text }),
  z.object({ type: z.literal('permission-mode'), timestamp: text, permissionMode: text }),
]);

/** What places a record of any type, and describes its session. */
export const headerSchema = z.object({
  type: z.string(),
  uuid: text,
  parentUuid: text,
  sessionId: text,
  parentSessionId: text,
  isSidechain: flag,
  agentId: text,
  teamName: text,
  agentName: text,
  forkedFrom: envelope.forkedFrom,
  cwd: text,
  version: text,
  gitBranch: text,
  customTitle: text,
  aiTitle: text,
  summary: text,
  leafUuid: text,
  toolUseID: text,
  parentToolUseID: text,
  data: detail(z.object({ type: text, hookEvent: text, agentId: text, message: z.unknown().optional() })),
  attachment: detail(z.object({ type: text, hookEvent: text, toolUseID: text })),
});

/** The `agent-ID.meta.json` beside a sub-agent's file. */
export const sidecarSchema = z.object({ toolUseId: text, agentType: text, isFork: flag });

export type Entry = z.infer<typeof entrySchema>;
export type UserEntry = z.infer<typeof userSchema>;
export type AssistantEntry = z.infer<typeof assistantSchema>;
export type Attachment = z.infer<typeof attachmentSchema>;
export type Header = z.infer<typeof headerSchema>;
export type Sidecar = z.infer<typeof sidecarSchema> & { agentId?: string };
export type Content = z.infer<typeof contentSchema>;
export type Block = z.infer<typeof blockSchema>;
export type ToolUse = z.infer<typeof useBlock>;

const ENTRY_TYPES = new Set<unknown>(entrySchema.options.map(({ shape }) => shape.type.value));
const ATTACHMENT_TYPES = new Set<unknown>(attachmentSchema.options.map(({ shape }) => shape.type.value));

/** Whether a record can give events. Most are bookkeeping. */
export function isEntry({ type, attachment }: Header): boolean {
  return type === 'attachment' ? ATTACHMENT_TYPES.has(attachment?.type) : ENTRY_TYPES.has(type);
}

export function blocksOf(content: Content | null | undefined): Block[] {
  return typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? []);
}

export function textOf(content: Content | null | undefined): string {
  return blocksOf(content)
    .flatMap((block) => (block.type === 'text' ? block.text : []))
    .join('\n');
}

/** The blocks of one type in a record's message. */
export function blocksIn<Type extends Block['type']>(
  entry: Entry,
  type: Type,
): Extract<Block, { type: Type }>[] {
  const blocks = 'message' in entry ? blocksOf(entry.message.content) : [];
  return blocks.filter((block): block is Extract<Block, { type: Type }> => block.type === type);
}
