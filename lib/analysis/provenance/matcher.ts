import { fold, spell } from './spelling';

interface State {
  next: Map<string, State>;
  /** The longest proper suffix of this state that is a state too. */
  fallback: State | null;
  /** The longest proper suffix that is a key. */
  shorter: State | null;
  key: string | null;
}

const newState = (): State => ({ next: new Map(), fallback: null, shorter: null, key: null });

/** With more keys than this, looking for each in turn costs more than it saves. */
const MOST_SIEVED = 64;

/** Spelling a text never changes this sequence. */
const lettersAndDigits = (text: string): string => text.replace(/[^a-z\d]+/g, '');

/** Finds any number of values in one pass over a text (Aho–Corasick), on whole words. */
export class Matcher {
  private readonly root = newState();
  private readonly sieve: string[] | null;

  constructor(keys: Iterable<string>) {
    const distinct = [...new Set(keys)].filter((key) => key !== '');
    this.sieve = distinct.length <= MOST_SIEVED ? distinct.map(lettersAndDigits) : null;
    for (const key of distinct) this.insert(key);
    const queue = [this.root];
    for (const state of queue) {
      for (const [character, child] of state.next) {
        child.fallback = this.step(state.fallback, character);
        child.shorter = child.fallback.key === null ? child.fallback.shorter : child.fallback;
        queue.push(child);
      }
    }
  }

  /** The keys that stand in a text, each with whether it is all of that text. */
  find(raw: string): Map<string, boolean> {
    const found = new Map<string, boolean>();
    if (!this.mayHold(raw)) return found;
    const spelling = spell(fold(raw));
    const [text, edges] = [spelling.text, new Set(spelling.edges)];
    let state = this.root;
    let end = 0;
    for (const character of text) {
      state = this.step(state, character);
      end += character.length;
      if (!edges.has(end)) continue;
      for (let suffix: State | null = state; suffix; suffix = suffix.shorter) {
        const { key } = suffix;
        if (key !== null && edges.has(end - key.length)) found.set(key, key.length === text.length);
      }
    }
    return found;
  }

  /** A quick look, which turns away most texts and never one that holds a key. */
  mayHold(raw: string): boolean {
    if (!this.sieve) return true;
    const squeezed = lettersAndDigits(fold(raw));
    return this.sieve.some((key) => squeezed.includes(key));
  }

  private insert(key: string): void {
    let state = this.root;
    for (const character of key) {
      const child = state.next.get(character) ?? newState();
      state.next.set(character, child);
      state = child;
    }
    state.key = key;
  }

  private step(from: State | null, character: string): State {
    for (let state = from; state; state = state.fallback) {
      const next = state.next.get(character);
      if (next) return next;
    }
    return this.root;
  }
}
