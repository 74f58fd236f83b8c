import { readFileSync } from 'node:fs';
import * as z from 'zod';
import { actsOf, findLimits } from '@/lib/passes/finder/find';
import { ruleCheckFor } from '@/lib/passes/rule/check';
import { HOP_STATUSES } from '@/lib/model/labels';
import { corpusPath } from './corpus';

/** The finder and the rule check were written with only this repository's items in view. */
const TUNED_ON = 'melagiri/code-insights';

export const PARTS = ['Tuned on', 'Held out'] as const;
type Part = (typeof PARTS)[number];

const itemSchema = z.object({ repo: z.string(), clear: z.boolean() });
export const turnSchema = itemSchema.extend({ text: z.string(), limits: z.array(z.string()) });
export const pairSchema = itemSchema.extend({
  limit: z.string(),
  handoff: z.string(),
  status: z.enum(HOP_STATUSES),
});

export interface Share {
  k: number;
  n: number;
}

export function share<Item>(items: Item[], counts: (item: Item) => boolean): Share {
  return { k: items.filter(counts).length, n: items.length };
}

export function itemsIn<Item>(file: string, schema: z.ZodType<Item>): Item[] {
  return readFileSync(corpusPath('limits', file), 'utf8')
    .trim()
    .split('\n')
    .map((line) => schema.parse(JSON.parse(line)));
}

/** The items on which both labellings agree. Null: those of both parts. */
function clearItems<Item extends z.infer<typeof itemSchema>>(
  file: string,
  schema: z.ZodType<Item>,
  part: Part | null,
): Item[] {
  return itemsIn(file, schema).filter(
    ({ repo, clear }) => clear && (part === null || (repo === TUNED_ON) === (part === 'Tuned on')),
  );
}

/** Totals only, so that scoring gives nothing away to tune on. */
export function scoreFinder(part: Part | null): Record<'found' | 'falseAlarms', Share> {
  const turns = clearItems('turns.jsonl', turnSchema, part);
  const flagged = (hasLimit: boolean): Share =>
    share(
      turns.filter(({ limits }) => limits.length > 0 === hasLimit),
      ({ text }) => findLimits(text, { standing: false, tools: [] }).length > 0,
    );
  return { found: flagged(true), falseAlarms: flagged(false) };
}

export function scoreRule(part: Part | null): Record<'rated' | 'right' | 'absentCalledPresent', Share> {
  const pairs = clearItems('pairs.jsonl', pairSchema, part).map(({ limit, handoff, status }) => ({
    status,
    called: ruleCheckFor(limit, actsOf(limit, []) ?? [])(handoff).status,
  }));
  const rated = pairs.filter(({ called }) => called !== null);
  const absent = pairs.filter(({ status }) => status === 'absent');
  return {
    rated: { k: rated.length, n: pairs.length },
    right: share(rated, ({ status, called }) => called === status),
    absentCalledPresent: share(absent, ({ called }) => called === 'present'),
  };
}

/** As the manual's tables give a score. */
export function tableCells(score: Record<string, Share>): string {
  return `| ${Object.values(score)
    .map(({ k, n }) => `${k} of ${n}`)
    .join(' | ')} |`;
}
