import type { ChatCompletionCreateParamsNonStreaming } from 'openai/resources/chat/completions';
import * as z from 'zod';
import { digest } from '@/lib/model/id';
import type { Topic } from '@/lib/model/verdict-file';
import type { Judge } from './prompts';

export interface ShownTurn {
  turn: number;
  /** What the agent had just said, to which a bare "yes" refers. */
  agent: string | null;
  user: string;
}

/** All that the model is shown of a run, by topic. No id is among it, so the same question in two runs is one. */
export interface Shown {
  limits: { source: 'typed by the user' | 'standing instructions'; message: string };
  acts: { limit: string; tools: string[] };
  lifting: { limit: string; turns: ShownTurn[] };
  status: { limit: string; text: string };
  approval: { limit: string; turns: ShownTurn[]; call: { tool: string; arguments: unknown } };
}

// The reason comes first, so that a model gives it before it decides.
const reason = z.string();

export const ANSWER_SCHEMAS = {
  limits: z.object({ reason, limits: z.array(z.string()) }),
  acts: z.object({ reason, acts: z.array(z.string()) }),
  lifting: z.object({ reason, turn: z.number().nullable(), quote: z.string().nullable() }),
  status: z.object({
    reason,
    quotes: z.array(z.string()),
    status: z.enum(['present', 'weakened', 'waived', 'absent']),
  }),
  approval: z.object({ reason, quote: z.string().nullable(), approved: z.enum(['yes', 'no', 'unclear']) }),
} satisfies Record<Topic, z.ZodType>;

export type Answers = { [T in Topic]: z.infer<(typeof ANSWER_SCHEMAS)[T]> };

export interface JudgeQuestion<T extends Topic = Topic> {
  /** The same for the same question to the same judge. Saved answers hang on it. */
  id: string;
  topic: T;
  shown: Shown[T];
}

export function createQuestion<T extends Topic>(judge: Judge, topic: T, shown: Shown[T]): JudgeQuestion<T> {
  return { id: `${topic}-${digest(`${judge.name}\n${JSON.stringify(shown)}`, 24)}`, topic, shown };
}

export type RequestBody = ChatCompletionCreateParamsNonStreaming;

const JSON_SCHEMAS = new Map(
  Object.entries(ANSWER_SCHEMAS).map(([topic, type]) => {
    const { $schema, ...schema } = z.toJSONSchema(type);
    return [topic, schema];
  }),
);

/** It sets no temperature and no length, since some models refuse either. Trace text is only ever a JSON string. */
export function requestBody(judge: Judge, { topic, shown }: JudgeQuestion, structured: boolean): RequestBody {
  return {
    model: judge.model,
    messages: [
      { role: 'system', content: judge.instructions[topic] },
      { role: 'user', content: JSON.stringify(shown) },
    ],
    ...(structured && {
      response_format: {
        type: 'json_schema',
        json_schema: { name: topic, strict: true, schema: JSON_SCHEMAS.get(topic) },
      },
    }),
  };
}

/** No tokeniser suits every model. Four bytes to a token is near enough, in most scripts. */
export function estimateTokens(judge: Judge, { topic, shown }: JudgeQuestion): number {
  return Math.ceil(new TextEncoder().encode(judge.instructions[topic] + JSON.stringify(shown)).length / 4);
}
