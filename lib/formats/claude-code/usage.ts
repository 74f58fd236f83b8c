import { groupBy } from '@/lib/text/order';
import type { Tokens } from '@/lib/model/events';
import { type AssistantEntry, blocksIn, type Entry, textOf } from './schema';

/** Text averages three or four characters a token, and a call costs some tens of tokens more. These are far below. */
function fewestTokensIn(line: AssistantEntry): number {
  return blocksIn(line, 'tool_use').reduce(
    (sum, { input }) => sum + 25 + JSON.stringify(input).length / 10,
    textOf(line.message.content).length / 10,
  );
}

/** By the id of the response, which is written a block a line, each with the usage so far. */
export function tokensByResponse(entries: readonly Entry[]): Map<string | undefined, Tokens> {
  const lines = entries.filter((entry) => entry.type === 'assistant');
  const tokens = new Map<string | undefined, Tokens>();
  for (const [id, response] of groupBy(lines, ({ message, uuid }) => message.id ?? uuid)) {
    const usage = response
      .map(({ message }) => message.usage)
      .reduce((most, next) => ((next?.output_tokens ?? -1) >= (most?.output_tokens ?? 0) ? next : most));
    if (!usage || response[0].message.model === '<synthetic>') continue;
    // Some versions keep only the count with which the response began to stream.
    const isPlaceholder =
      (usage.output_tokens ?? 0) < response.reduce((sum, line) => sum + fewestTokensIn(line), 0);
    tokens.set(id, {
      input: usage.input_tokens,
      output: isPlaceholder ? null : usage.output_tokens,
      cache_read: usage.cache_read_input_tokens,
      cache_write: usage.cache_creation_input_tokens,
    });
  }
  return tokens;
}
