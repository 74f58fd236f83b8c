import { TOKEN_KINDS, type Tokens } from '@/lib/model/events';
import { wholeOf } from './payload';

/** From a count of the prompt that takes in what was cached. One that is smaller than its cached part cannot. */
export function tokensOf(prompt: unknown, output: unknown, read?: unknown, written?: unknown): Tokens | null {
  const [whole, cache_read, cache_write] = [wholeOf(prompt), wholeOf(read), wholeOf(written)];
  // Zero for both is what a client writes that was told nothing.
  if (!whole && !wholeOf(output)) return null;
  const input = whole === null ? null : (wholeOf(whole - (cache_read ?? 0) - (cache_write ?? 0)) ?? whole);
  return { input, output: wholeOf(output), cache_read, cache_write };
}

/** For a response that left no event of its own, and so shares another's. */
export function sumTokens(first: Tokens | null | undefined, second: Tokens): Tokens {
  const sum = { ...second };
  for (const kind of TOKEN_KINDS) {
    const count = first?.[kind];
    if (typeof count === 'number') sum[kind] = count + (second[kind] ?? 0);
  }
  return sum;
}
