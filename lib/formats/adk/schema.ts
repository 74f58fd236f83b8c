import * as z from 'zod';
import { isRecord } from '@/lib/text/json';
import { unknownable } from '@/lib/model/fields';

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
const dictionary = z.record(z.string(), z.unknown()).default(() => ({}));

export const functionCallSchema = adkObject({ id: text, name: z.string(), args: dictionary });
const functionResponseSchema = adkObject({ id: text, name: z.string(), response: dictionary });

const partSchema = adkObject({
  text,
  thought: z.boolean().default(false),
  functionCall: functionCallSchema.optional(),
  functionResponse: functionResponseSchema.optional(),
});

const eventSchema = adkObject({
  id: text,
  author: z.string(),
  branch: text,
  timestamp: unknownable(z.number()),
  /** A piece of a streamed reply, which a later event repeats in full. */
  partial: z.boolean().default(false),
  modelVersion: text,
  errorCode: text,
  errorMessage: text,
  content: adkObject({ parts: z.array(partSchema).default(() => []) }).prefault({}),
  actions: adkObject({
    transferToAgent: text,
    stateDelta: dictionary,
    requestedToolConfirmations: dictionary,
  }).prefault({}),
});

export const sessionSchema = adkObject({
  id: text,
  appName: text,
  userId: text,
  state: dictionary,
  events: z.array(eventSchema),
});

export type Session = z.infer<typeof sessionSchema>;
export type SessionEvent = z.infer<typeof eventSchema>;
export type FunctionCall = z.infer<typeof functionCallSchema>;
export type FunctionResponse = z.infer<typeof functionResponseSchema>;
