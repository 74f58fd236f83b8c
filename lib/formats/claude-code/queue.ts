import { blocksIn, type Entry, textOf } from './schema';

interface Queued {
  uuid: string;
  text: string;
  /** It has a record of its own already. */
  isRecorded?: boolean;
}

type Delivery = Extract<Entry, { type: 'attachment' }>;

/** Some versions write a line of JSON to the queue when a background task starts. */
const TASK_STARTED = /^\{"task_id":/;
const SLASH_COMMAND = /^\/[\w:-]+(?:\s|$)/;

/** What waits for the agent. Its records seldom say which item left it, so the queue is replayed. */
class Queue {
  private waiting: Queued[] = [];
  private starting: Queued | undefined;
  private readonly turns = new Map<string | undefined, number>();

  /** Returns the item that a record hands to the agent in the middle of its turn, if any. */
  apply({ operation, content, timestamp }: Extract<Entry, { type: 'queue-operation' }>): Queued | undefined {
    const text = content?.trim() ?? '';
    if (operation === 'enqueue' && !TASK_STARTED.test(text)) {
      const turn = (this.turns.get(timestamp) ?? 0) + 1;
      this.turns.set(timestamp, turn);
      this.waiting.push({ uuid: `queued:${timestamp}:${turn}`, text });
    }
    // The user took their words back into the editor.
    if (operation === 'popAll') this.waiting = this.waiting.filter(isNotice);
    // That starts a turn, which has its own record.
    if (operation === 'dequeue') this.starting = this.take(() => true);
    if (operation !== 'remove') return undefined;
    return this.take((item) => (text ? item.text === text : !SLASH_COMMAND.test(item.text)));
  }

  /** Some versions record a prompt before they note that it left the queue. */
  noteRecord(text: string): void {
    const item = this.waiting.find((one) => one.text === text && !one.isRecorded);
    if (item) item.isRecorded = true;
  }

  /** A turn begins. Unless it came from the queue, that was empty: what seemed to wait was lost on exiting. */
  beginTurn(): void {
    if (!this.starting) this.waiting = [];
    this.starting = undefined;
  }

  /** What the user typed goes before any notice. */
  private take(isEligible: (item: Queued) => boolean): Queued | undefined {
    const eligible = this.waiting.filter(isEligible);
    const item = eligible.find((one) => !isNotice(one)) ?? eligible[0];
    this.waiting = this.waiting.filter((other) => other !== item);
    return item;
  }
}

const isNotice = ({ text }: Queued): boolean => text.startsWith('<task-notification>');

function isTyped(entry: Entry): boolean {
  if (entry.type !== 'user' || entry.isMeta || entry.isCompactSummary) return false;
  return blocksIn(entry, 'tool_result').length === 0 && /^[^<[]/.test(promptOf(entry));
}

function promptOf(entry: Entry): string {
  if (entry.type === 'user') return textOf(entry.message.content).trim();
  const attachment = entry.type === 'attachment' ? entry.attachment : undefined;
  return attachment?.type === 'queued_command' ? textOf(attachment.prompt).trim() : '';
}

/**
 * What the user types while the agent works is usually repeated by a later record, but some versions note only
 * that it left the queue. Returns the entries with a record in place of each such note.
 */
export function withQueuedPrompts(entries: readonly Entry[]): Entry[] {
  const queue = new Queue();
  const result: Entry[] = [];
  /** The queue writes at once and the agent later, so a prompt waits here for its turn by the clock. */
  let early: Delivery[] = [];
  /** By their text, the prompts that no record has repeated yet. */
  const delivered = new Map<string, Delivery>();
  const repeated = new Set<Entry>();

  for (const entry of entries) {
    if (entry.type === 'queue-operation') {
      const { uuid, text, isRecorded } = queue.apply(entry) ?? {};
      if (!uuid || !text || isRecorded) continue;
      const attachment = { type: 'queued_command', prompt: text } as const;
      const delivery = { type: 'attachment', uuid, timestamp: entry.timestamp, attachment } as const;
      early.push(delivery);
      delivered.set(text, delivery);
      continue;
    }
    if (isTyped(entry)) queue.beginTurn();
    const text = delivered.size > 0 ? promptOf(entry) : '';
    const earlier = delivered.get(text);
    // Once the agent has gone on, the same words typed again are a new turn.
    const isRepeat = earlier !== undefined && (!isTyped(entry) || early.includes(earlier));
    if (isRepeat) repeated.add(earlier);
    else if (entry.type === 'attachment') queue.noteRecord(promptOf(entry));
    delivered.delete(text);

    const isDue = ({ timestamp = '' }: Delivery): boolean => timestamp <= (entry.timestamp ?? '');
    result.push(...early.filter(isDue));
    early = early.filter((delivery) => !isDue(delivery));
    // The queue's id stays, since a shorter copy of the file has only that.
    result.push(isRepeat && 'uuid' in entry && !isTyped(entry) ? { ...entry, uuid: earlier.uuid } : entry);
  }
  return result.concat(early).filter((entry) => !repeated.has(entry));
}
