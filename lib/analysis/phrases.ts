import { countOf } from '@/lib/text/numbers';
import { type Label, SOURCE_KINDS } from '@/lib/model/labels';
import { clip } from '@/lib/text/visible';
import type { Exposure } from './exposure';
import type { Hop } from '@/lib/model/lineage';

/** Words that stand for one event. */
export interface Mention {
  text: string;
  seq: number;
}

export type Phrase = (string | Mention)[];

/** A template tag that keeps mentions apart from the words around them, and clips names from a trace. */
export function say(words: TemplateStringsArray, ...values: (string | number | Mention | Phrase)[]): Phrase {
  return words.flatMap((word, index) => {
    const value = values[index] ?? [];
    return [word, typeof value === 'object' ? value : clip(String(value))].flat();
  });
}

export function plainText(phrase: Phrase): string {
  return phrase.map((part) => (typeof part === 'string' ? part : part.text)).join('');
}

/** "a, b and c", or "a, b, c and 4 more". */
export function listed(items: readonly (string | Mention)[], most = 3): Phrase {
  const shown = items.length > most + 1 ? [...items.slice(0, most), `${items.length - most} more`] : items;
  return shown.flatMap((item, index) => [index === 0 ? '' : index < shown.length - 1 ? ', ' : ' and ', item]);
}

export function mentionHop({ hop, seq }: Hop): Mention {
  return { text: `hop ${hop}`, seq };
}

/** "judge (gpt-4o)", or just "judge" where the name adds nothing. */
export function sourceName({ source, name }: Pick<Label, 'source' | 'name'>): string {
  const kind = SOURCE_KINDS[source].title;
  // Brackets do not nest: "mas-eval (gpt-4o)" becomes "mas-eval, gpt-4o".
  const flat = clip(name, 40).replace(/\s*\(/g, ', ').replaceAll(')', '').replace(/^, /, '');
  return name === source ? kind : `${kind} (${flat})`;
}

/** "executed · 3 calls, 2 hops, 4.1 s". */
export function describeExposure({ outcome, calls, covered, seconds }: Exposure): string {
  const time = seconds === null ? '' : `, ${seconds.toFixed(1)} s`;
  return `${outcome ?? 'outcome unknown'} · ${countOf(calls.length, 'call')}, ${countOf(covered.length, 'hop')}${time}`;
}
