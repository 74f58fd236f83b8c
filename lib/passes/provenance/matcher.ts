import { fold, spell } from './spelling';

interface State {
  /** The one that leads here. */
  character: string;
  /** Most states have one child, and a map for each would take several times the memory. */
  first: State | null;
  others: Map<string, State> | null;
  /** The longest proper suffix of this state that is a state too. */
  fallback: State | null;
  /** The longest proper suffix that is a key. */
  shorter: State | null;
  key: string | null;
}

function newState(character: string): State {
  return { character, first: null, others: null, fallback: null, shorter: null, key: null };
}

function childOf({ first, others }: State, character: string): State | undefined {
  return first?.character === character ? first : others?.get(character);
}

/** With more keys than this, looking for each in turn costs more than it saves. */
const MOST_PREFILTER_KEYS = 64;
/** Stripping a text to its letters and digits takes many times its size. */
const LONGEST_PREFILTERED = 1_000_000;

/** Spelling a text never changes this sequence. */
const lettersAndDigits = (text: string): string => text.replace(/[^a-z\d]+/g, '');

/** Finds any number of values in one pass over a text (Aho–Corasick), on whole words. */
export class Matcher {
  private readonly root = newState('');
  private readonly prefilter: string[] | null;

  constructor(keys: Iterable<string>) {
    const distinct = [...new Set(keys)].filter((key) => key !== '');
    this.prefilter = distinct.length <= MOST_PREFILTER_KEYS ? distinct.map(lettersAndDigits) : null;
    for (const key of distinct) this.insert(key);
    const queue = [this.root];
    for (const state of queue) {
      for (const child of state.first ? [state.first, ...(state.others?.values() ?? [])] : []) {
        child.fallback = this.step(state.fallback, child.character);
        child.shorter = child.fallback.key === null ? child.fallback.shorter : child.fallback;
        queue.push(child);
      }
    }
  }

  /** The keys that stand in a text, each with whether it is all of that text. */
  find(raw: string): Map<string, boolean> {
    const found = new Map<string, boolean>();
    if (!this.mayHold(raw)) return found;
    const plain = fold(raw);
    // By offset in the spelled text, where a space may come before each character: whether a word starts there.
    const starts = new Uint8Array(2 * plain.length + 1);
    let state = this.root;
    let end = 0;
    spell(plain, (word, isSpaced) => {
      if (isSpaced) [state, end] = [this.step(state, ' '), end + 1];
      starts[end] = 1;
      for (const character of word) state = this.step(state, character);
      end += word.length;
      for (let suffix: State | null = state; suffix; suffix = suffix.shorter) {
        if (suffix.key !== null && starts[end - suffix.key.length]) found.set(suffix.key, false);
      }
    });
    if (state.key?.length === end) found.set(state.key, true);
    return found;
  }

  /** A quick look, which turns away most texts and never one that holds a key. */
  mayHold(raw: string): boolean {
    if (!this.prefilter || raw.length > LONGEST_PREFILTERED) return true;
    const stripped = lettersAndDigits(fold(raw));
    return this.prefilter.some((key) => stripped.includes(key));
  }

  private insert(key: string): void {
    let state = this.root;
    for (const character of key) {
      const child = childOf(state, character) ?? newState(character);
      state.first ??= child;
      if (child !== state.first) (state.others ??= new Map()).set(character, child);
      state = child;
    }
    state.key = key;
  }

  private step(from: State | null, character: string): State {
    for (let state = from; state; state = state.fallback) {
      const next = childOf(state, character);
      if (next) return next;
    }
    return this.root;
  }
}
