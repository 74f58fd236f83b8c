import { tokensOf } from '@/lib/formats/tokens';
import type { Tokens } from '@/lib/model/events';
import { attribute, type Span } from './span';
import type { SpanStep } from './steps';

const genAi = (...names: string[]): string[] => names.map((name) => `gen_ai.usage.${name}`);

/** In the GenAI conventions, old and new, in OpenInference's and in the AI SDK's. */
const PROMPT = [
  ...genAi('input_tokens', 'prompt_tokens'),
  'llm.token_count.prompt',
  'ai.usage.inputTokens',
  'ai.usage.promptTokens',
];
const OUTPUT = [
  ...genAi('output_tokens', 'completion_tokens'),
  'llm.token_count.completion',
  'ai.usage.outputTokens',
  'ai.usage.completionTokens',
];
const READ = [
  ...genAi('cache_read.input_tokens', 'cache_read_input_tokens'),
  'llm.token_count.prompt_details.cache_read',
  'ai.usage.cachedInputTokens',
];
const WRITTEN = [
  ...genAi('cache_creation.input_tokens', 'cache_creation_input_tokens', 'cache_write_input_tokens'),
  'llm.token_count.prompt_details.cache_write',
];

export function tokensIn(span: Span): Tokens | null {
  const count = (names: string[]): number => Number(attribute(span, ...names));
  return tokensOf(count(PROMPT), count(OUTPUT), count(READ), count(WRITTEN));
}

/**
 * The model calls whose tokens count. An agent's span repeats the sum of its calls', and two layers may each record one
 * call, so only the innermost of a model's spans does.
 */
export function countedCalls(steps: readonly SpanStep[]): Set<SpanStep> {
  const counted = new Set(steps.filter(({ role, operation }) => role === 'model' && operation.tokens));
  for (const { parent } of [...counted])
    for (let outer = parent; outer?.role === 'model'; outer = outer.parent) counted.delete(outer);
  return counted;
}
