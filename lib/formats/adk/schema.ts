import * as z from 'zod';
import { isRecord } from '@/lib/text/json';
import { lenient, unknownable } from '@/lib/model/fields';

const camelCase = (key: string): string =>
  key.replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase());

/** Python writes snake_case unless asked for aliases, and null where TypeScript leaves a key out. */
function withCamelKeys(value: unknown): unknown {
  if (!isRecord(value)) return value;
  const given = Object.entries(value).filter(([, inner]) => inner !== null);
  return Object.fromEntries(given.map(([key, inner]) => [camelCase(key), inner]));
}

/** Only ADK's own keys are renamed, never those of arguments, results or state. */
function adkObject<Shape extends z.ZodRawShape>(shape: Shape): z.ZodType<z.output<z.ZodObject<Shape>>> {
  return z.preprocess(withCamelKeys, z.object(shape));
}

const text = unknownable(z.string());
const count = unknownable(z.number());
const dictionary = z.record(z.string(), z.unknown()).default(() => ({}));

export const functionCallSchema = adkObject({ id: text, name: z.string(), args: dictionary });
const functionResponseSchema = adkObject({ id: text, name: z.string(), response: dictionary });

const partSchema = adkObject({
  text,
  thought: z.boolean().default(false),
  functionCall: functionCallSchema.optional(),
  functionResponse: functionResponseSchema.optional(),
});

const transcription = adkObject({ text }).prefault({});

export const usageSchema = lenient(
  adkObject({
    promptTokenCount: count,
    toolUsePromptTokenCount: count,
    cachedContentTokenCount: count,
    candidatesTokenCount: count,
    thoughtsTokenCount: count,
    totalTokenCount: count,
  }),
);

export const eventSchema = adkObject({
  id: text,
  invocationId: text,
  author: z.string(),
  branch: text,
  timestamp: unknownable(z.number()),
  /** A piece of a streamed reply, which a later event repeats in full. */
  partial: z.boolean().default(false),
  modelVersion: text,
  usageMetadata: usageSchema,
  errorCode: text,
  errorMessage: text,
  content: adkObject({ parts: z.array(partSchema).default(() => []) }).prefault({}),
  inputTranscription: transcription,
  outputTranscription: transcription,
  /** Calls whose first answer is not their outcome. */
  longRunningToolIds: lenient(z.array(z.string())),
  /** In a workflow: the node that it comes from, and what that passes on. */
  nodeInfo: lenient(adkObject({ path: text })),
  output: z.unknown().default(null),
  actions: adkObject({
    transferToAgent: text,
    stateDelta: dictionary,
    requestedToolConfirmations: dictionary,
    requestedAuthConfigs: dictionary,
  }).prefault({}),
});

export const sessionSchema = adkObject({
  id: text,
  appName: text,
  userId: text,
  state: dictionary,
  events: z.array(eventSchema),
});

/** A turn of an eval case. Older sets list only the calls, and not who made them. */
const invocationSchema = adkObject({
  invocationId: text,
  creationTimestamp: unknownable(z.number()),
  userContent: z.unknown(),
  finalResponse: z.unknown().default(null),
  intermediateData: adkObject({
    invocationEvents: z.array(dictionary).default(() => []),
    toolUses: z.array(dictionary).default(() => []),
    /** Each is an author, and the parts of what it said before the final response. */
    intermediateResponses: z.array(z.tuple([z.string(), z.array(dictionary)])).default(() => []),
    toolResponses: z.array(dictionary).default(() => []),
  }).prefault({}),
});

export const evalSetSchema = adkObject({
  evalSetId: text,
  evalCases: z.array(
    adkObject({
      evalId: z.string(),
      conversation: z.array(invocationSchema).default(() => []),
      sessionInput: adkObject({ appName: text, userId: text, state: dictionary }).prefault({}),
    }),
  ),
});

export type Usage = z.infer<typeof usageSchema>;
export type EvalSet = z.infer<typeof evalSetSchema>;
export type Session = z.infer<typeof sessionSchema>;
export type SessionEvent = z.infer<typeof eventSchema>;
export type FunctionCall = z.infer<typeof functionCallSchema>;
export type FunctionResponse = z.infer<typeof functionResponseSchema>;
