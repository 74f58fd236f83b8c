import type { Fields } from '@/lib/formats/payload';
import { isRecord } from '@/lib/text/json';

/*
 * Each model span resends the conversation so far, so a trace grows with the square of its length. Here a long text,
 * list or object becomes a sequence of pieces, and a run of pieces that an earlier span had becomes a reference to it.
 * Nothing is lost, and no message is cut in two.
 */

interface Sequence {
  hoplens_sequence: string;
  of: 'text' | 'list' | 'object';
  pieces: unknown[];
}

interface Repeat {
  hoplens_repeat: string;
  from: number;
  count: number;
}

/** In characters. A conversation stays as its source wrote it until it is this long, and so does a short value. */
const LONG_CONVERSATION = 32_000;
const LONG_VALUE = 400;
/** A reference takes about as much room as this. */
const SHORTEST_REPEAT = 100;
/** A longer piece may itself be a growing prompt, which must not be remembered in each of its lengths. */
const LONGEST_PIECE = 64_000;
/** Of all conversations in a file. Forgetting one only costs a second copy. */
const MOST_REMEMBERED = 50_000_000;
const FEWEST_PIECES = 8;
/** A shorter text may be a cookie or a token, which publishing knows only while it stands under its name. */
const LONG_PLAIN_TEXT = 16_000;

/** Between two messages in JSON or in Python's repr. */
const BETWEEN_MESSAGES = /\}, ?(?=\{)|\), (?=[A-Z]\w+\()/g;

/** Where a piece was last seen. */
interface Place {
  id: string;
  index: number;
  neighbours: (Place | undefined)[];
}

interface Memory {
  /** Pieces of texts by themselves, and others by their JSON. */
  texts: Map<string, Place>;
  items: Map<string, Place>;
  ids: Set<string>;
  seen: number;
  held: number;
}

function sizeOf(value: unknown): number {
  if (typeof value === 'string') return value.length;
  if (typeof value !== 'object' || value === null) return 4;
  let size = 0;
  for (const key in value) size += key.length + sizeOf((value as Fields)[key]);
  return size;
}

const mapValues = (record: Fields, change: (value: unknown) => unknown): Fields =>
  Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value)]));

function messagesOf(text: string): string[] {
  const ends = Array.from(text.matchAll(BETWEEN_MESSAGES), (match) => match.index + match[0].length);
  return [0, ...ends].map((start, at) => text.slice(start, ends[at]));
}

function pack(value: unknown, memory: Memory, span: string): unknown {
  const size = sizeOf(value);
  if (size < LONG_VALUE) return value;
  const within = (inner: unknown): unknown => pack(inner, memory, span);
  const of = typeof value === 'string' ? 'text' : Array.isArray(value) ? 'list' : 'object';
  const pieces: unknown[] =
    typeof value === 'string'
      ? messagesOf(value)
      : Array.isArray(value)
        ? value
        : Object.entries(value as Fields).map(([key, inner]) => ({ key, value: inner }));
  if (of === 'text' && pieces.length === 1 && size < LONG_PLAIN_TEXT) return value;
  if (of !== 'text' && pieces.length < FEWEST_PIECES)
    return of === 'list' ? pieces.map(within) : mapValues(value as Fields, within);

  // The same span in another file gives the same id for the same content.
  let id = `${span}:${pieces.length}:${size}`;
  for (let count = 2; memory.ids.has(id); count++) id = `${span}:${pieces.length}:${size}:${count}`;
  memory.ids.add(id);
  const places = of === 'text' ? memory.texts : memory.items;
  const keys =
    of === 'text'
      ? (pieces as string[])
      : pieces.map((piece) => (sizeOf(piece) <= LONGEST_PIECE ? JSON.stringify(piece) : null));
  const known = keys.map((key) => (key === null ? undefined : places.get(key)));
  const packed: unknown[] = [];
  const fresh: [index: number, piece: unknown][] = [];
  for (let at = 0; at < pieces.length;) {
    const first = known[at];
    let [count, length] = [0, 0];
    while (first && known[at + count] && first.neighbours[first.index + count] === known[at + count])
      length += keys[at + count++]?.length ?? 0;
    if (first && length >= SHORTEST_REPEAT) {
      packed.push({ hoplens_repeat: first.id, from: first.index, count } satisfies Repeat);
      at += count;
    } else {
      fresh.push([packed.push(null) - 1, pieces[at++]]);
    }
  }
  // A slice of a string would keep the whole alive.
  for (const [index, piece] of fresh) packed[index] = of === 'text' ? structuredClone(piece) : within(piece);

  const neighbours: Place['neighbours'] = [];
  keys.forEach((key, index) => {
    if (key === null) return;
    const place = known[index] ?? places.get(key);
    neighbours[index] = Object.assign(place ?? {}, { id, index, neighbours });
    if (place) return;
    places.set(structuredClone(key), neighbours[index]);
    memory.held += key.length;
  });
  return { hoplens_sequence: id, of, pieces: packed } satisfies Sequence;
}

/** Packs the spans of one file. Those of one conversation are assembled together, and so may refer to each other. */
export class RepeatPacker {
  /** The one that was used longest ago comes first. */
  private readonly memories = new Map<string, Memory>();
  private held = 0;

  pack(record: Fields, conversation: string, span: string): Fields {
    const memory = this.memories.get(conversation) ?? {
      texts: new Map(),
      items: new Map(),
      ids: new Set(),
      seen: 0,
      held: 0,
    };
    const isNew = !this.memories.delete(conversation);
    this.memories.set(conversation, memory);
    const before = memory.held;
    if (isNew) memory.held += LONG_VALUE;
    if (memory.seen < LONG_CONVERSATION) memory.seen += sizeOf(record);
    const packed =
      memory.seen < LONG_CONVERSATION ? record : mapValues(record, (value) => pack(value, memory, span));

    this.held += memory.held - before;
    if (this.held > MOST_REMEMBERED) {
      for (const [oldest, { held }] of this.memories) {
        if (this.held < MOST_REMEMBERED / 2 || oldest === conversation) break;
        this.memories.delete(oldest);
        this.held -= held;
      }
    }
    return packed;
  }
}

const isSequence = (value: unknown): value is Sequence =>
  isRecord(value) && typeof value.hoplens_sequence === 'string' && Array.isArray(value.pieces);

const isRepeat = (value: unknown): value is Repeat =>
  isRecord(value) && typeof value.hoplens_repeat === 'string';

/** A trace may itself hold references, which could multiply without end. */
const MOST_PIECES = 1_000_000;

/** Gives packed records their repeats back. */
export class RepeatUnpacker {
  private readonly sequences = new Map<string, Sequence>();
  private readonly resolved = new Map<Sequence, unknown[]>();
  /** The records that others need, since they hold a sequence. */
  readonly sources = new Set<unknown>();
  /** The values that are or hold a sequence. */
  private readonly packed = new Set<unknown>();
  /** Whether a reference led nowhere. */
  hasGaps = false;

  constructor(records: readonly unknown[]) {
    const note = (value: unknown, record: unknown): boolean => {
      if (typeof value !== 'object' || value === null) return false;
      let isPacked = isSequence(value);
      if (isSequence(value) && !this.sequences.has(value.hoplens_sequence)) {
        this.sequences.set(value.hoplens_sequence, value);
        this.sources.add(record);
      }
      for (const key in value) isPacked = note((value as Fields)[key], record) || isPacked;
      if (isPacked) this.packed.add(value);
      return isPacked;
    };
    for (const record of records) note(record, record);
  }

  unpack(value: unknown): unknown {
    if (!this.packed.has(value)) return value;
    if (Array.isArray(value)) return value.map((item) => this.unpack(item));
    if (!isSequence(value)) return isRecord(value) ? mapValues(value, (inner) => this.unpack(inner)) : value;
    const pieces = this.piecesOf(value);
    if (value.of === 'text') return pieces.join('');
    const items = pieces.map((piece) => this.unpack(piece));
    return value.of === 'list'
      ? items
      : Object.fromEntries(items.filter(isRecord).map(({ key, value: inner }) => [String(key), inner]));
  }

  /** Without recursion, since each span of a long conversation refers to the one before. */
  private piecesOf(wanted: Sequence): unknown[] {
    const stack = [wanted];
    const entered = new Set<Sequence>();
    const sourceOf = (repeat: Repeat): Sequence | undefined => this.sequences.get(repeat.hoplens_repeat);
    for (let next = stack.at(-1); next; next = stack.at(-1)) {
      if (this.resolved.has(next)) stack.pop();
      else if (entered.has(next)) {
        let all: unknown[] = [];
        for (const piece of next.pieces) {
          const source = isRepeat(piece) && sourceOf(piece);
          const some = isRepeat(piece)
            ? source && this.resolved.get(source)?.slice(piece.from, piece.from + piece.count)
            : [piece];
          for (const one of some || []) all.push(one);
          if (!some || all.length > MOST_PIECES) [this.hasGaps, all] = [true, all.slice(0, MOST_PIECES)];
        }
        this.resolved.set(next, all);
      } else {
        entered.add(next);
        for (const source of next.pieces.filter(isRepeat).map(sourceOf))
          if (source && !entered.has(source)) stack.push(source);
      }
    }
    return this.resolved.get(wanted) ?? [];
  }
}
