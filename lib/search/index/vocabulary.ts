import { spell, startsWith } from '@/lib/search/words';

/** Numbers words from 1 as they first appear. A Map would need a new string for every occurrence. */
export class Vocabulary {
  /** By number. The empty word, 0, stands between two texts. */
  readonly words = [''];
  /** An open hash table of pairs: a word's hash, and its number. */
  private slots = new Int32Array(1 << 12);

  numberOf(units: Uint16Array, length: number): number {
    let hash = 0;
    for (let at = 0; at < length; at++) hash = Math.imul(hash ^ (units[at] ?? 0), 0x9e3779b1);
    hash ^= hash >>> 15;

    const { slots, words } = this;
    const mask = slots.length - 2;
    let slot = hash & mask;
    for (let number; (number = slots[slot + 1]); slot = (slot + 2) & mask) {
      if (slots[slot] !== hash) continue;
      const word = words[number];
      if (word?.length === length && startsWith(units, word)) return number;
    }
    const number = words.push(spell(units, length)) - 1;
    slots[slot] = hash;
    slots[slot + 1] = number;
    if (words.length * 4 > slots.length) this.grow();
    return number;
  }

  private grow(): void {
    const larger = new Int32Array(this.slots.length * 2);
    const mask = larger.length - 2;
    for (let old = 0; old < this.slots.length; old += 2) {
      const [hash, number] = [this.slots[old] ?? 0, this.slots[old + 1]];
      if (!number) continue;
      let slot = hash & mask;
      while (larger[slot + 1]) slot = (slot + 2) & mask;
      larger[slot] = hash;
      larger[slot + 1] = number;
    }
    this.slots = larger;
  }
}
