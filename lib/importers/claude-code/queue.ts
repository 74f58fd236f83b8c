import { type Entry, textOf } from './schema';

/**
 * What the user types while the agent works waits in a queue. Usually a later record repeats it, but some
 * versions record only that it was taken from the queue. Returns the entries with a record for each of those.
 */
export function withQueuedPrompts(entries: readonly Entry[]): Entry[] {
  const waiting: { uuid: string; text: string }[] = [];
  /** Made-up records, by their text, until the agent next speaks. */
  const delivered = new Map<string, Entry>();
  const repeated = new Set<Entry>();
  const turns = new Map<string | undefined, number>();

  const all = entries.flatMap((entry): Entry[] => {
    if (entry.type === 'assistant') delivered.clear();
    if (entry.type !== 'queue-operation') {
      const text = promptOf(entry);
      if (text === undefined) return [entry];
      const earlier = delivered.get(text);
      delivered.delete(text);
      const place = waiting.findIndex((item) => item.text === text);
      if (!earlier && place >= 0) waiting.splice(place, 1);
      if (!earlier || !('uuid' in earlier)) return [entry];
      repeated.add(earlier);
      // The made-up record's id stays, since a shorter copy of the file has only that.
      return [entry.type === 'attachment' ? { ...entry, uuid: earlier.uuid } : entry];
    }

    const { operation, content, timestamp } = entry;
    if (operation === 'enqueue') {
      const turn = (turns.get(timestamp) ?? 0) + 1;
      turns.set(timestamp, turn);
      waiting.push({ uuid: `queued:${timestamp}:${turn}`, text: content?.trim() ?? '' });
    }
    // The user took the queue back into the editor.
    if (operation === 'popAll') waiting.length = 0;
    if (operation !== 'remove') return [];

    const place = content === undefined ? 0 : waiting.findIndex(({ text }) => text === content.trim());
    const [item] = place < 0 ? [] : waiting.splice(place, 1);
    if (!item?.text) return [];
    const made: Entry = {
      type: 'attachment',
      uuid: item.uuid,
      attachment: { type: 'queued_command', prompt: item.text },
    };
    delivered.set(item.text, made);
    return [made];
  });
  return all.filter((entry) => !repeated.has(entry));
}

function promptOf(entry: Entry): string | undefined {
  if (entry.type === 'user') return textOf(entry.message.content).trim() || undefined;
  if (entry.type !== 'attachment' || entry.attachment.type !== 'queued_command') return undefined;
  return textOf(entry.attachment.prompt).trim();
}
