import { type Dice, diceFor } from '@/lib/demo/study/dice';

/** Planted in a few runs. No generated word can contain it, because none has a q or an x. */
export const RARE_WORD = 'quixotically';

const VOCABULARY_SIZE = 40_000;

const COMMONEST = `the of and to a in for is on that with as was by at from this are be has it an or have were all
  will their which been one new also account customer report total date review status team record amount number
  request payment item note current week due order update line service open listed month next last contract`;

const ONSETS = 'b br c ch cl d dr f fl g gr h j k l m n p pl pr r s sh st t th tr v w'.split(' ');
const VOWELS = 'a e i o u a e i o ai ea ou'.split(' ');
const ENDINGS = ',,,n,r,l,s,t,nd,st,ng,ment,tion,ed,er,ly'.split(',');

function inventVocabulary(): string[] {
  const dice = diceFor('vocabulary');
  const words = new Set(COMMONEST.split(/\s+/));
  while (words.size < VOCABULARY_SIZE) {
    // As in English, rarer words are longer.
    const syllables = words.size < 400 ? 1 : words.size < 8_000 || dice.chance(0.5) ? 2 : 3;
    words.add(times(syllables, () => dice.pick(ONSETS) + dice.pick(VOWELS)).join('') + dice.pick(ENDINGS));
  }
  return [...words];
}

const VOCABULARY = inventVocabulary();

export function times<Item>(count: number, make: (index: number) => Item): Item[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

export function between(dice: Dice, least: number, most: number): number {
  return least + Math.floor(dice.fraction() * (most - least + 1));
}

/** By Zipf's law: a word's frequency falls as one over its rank. */
export function word(dice: Dice): string {
  return VOCABULARY[Math.floor(VOCABULARY_SIZE ** dice.fraction()) - 1] as string;
}

export function name(dice: Dice): string {
  return VOCABULARY[between(dice, 400, VOCABULARY_SIZE - 1)] as string;
}

export function recordId(dice: Dice): string {
  return `${dice.pick(['INV', 'PO', 'ACC', 'CASE'])}-${between(dice, 10_000, 999_999)}`;
}

export function amount(dice: Dice): string {
  return `$${between(dice, 1, 99)},${between(dice, 100, 999)}`;
}

export function sentence(dice: Dice): string {
  let text = dice.pick(['The', 'This', 'Our', 'Each', 'One']);
  for (let left = between(dice, 6, 16); left > 0; left--) text += ` ${word(dice)}`;
  const kind = dice.fraction();
  return `${text}${kind < 0.15 ? ` ${recordId(dice)}` : kind < 0.3 ? ` ${amount(dice)}` : ''}.`;
}

/** Writes as an agent does: partly new sentences, partly ones that it was given or has already written. */
export function writerOf(dice: Dice, given: readonly string[]): (least: number, most: number) => string {
  const known = [...given];
  function next(): string {
    if (known.length > 0 && dice.chance(0.6)) return dice.pick(known);
    const fresh = sentence(dice);
    known.push(fresh);
    return fresh;
  }
  return (least, most) => times(between(dice, least, most), next).join(' ');
}
