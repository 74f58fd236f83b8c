import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import { digest } from '@/lib/model/id';

export interface Dice {
  fraction(): number;
  chance(probability: number): boolean;
  pick<Option>(options: readonly Option[]): Option;
}

/** A stream of draws that depends on its key alone, so that drawing from one never shifts another. */
export function diceFor(...key: (string | number)[]): Dice {
  const random = xoroshiro128plus(parseInt(digest(JSON.stringify(key), 8), 16) | 0);
  // The generator's first outputs are little more than its seed.
  random.jump();
  return {
    fraction: () => uniformFloat64(random),
    chance: (probability) => uniformFloat64(random) < probability,
    pick: <Option>(options: readonly Option[]) =>
      options[uniformInt(random, 0, options.length - 1)] as Option,
  };
}
