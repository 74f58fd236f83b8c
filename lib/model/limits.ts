import * as z from 'zod';
import { remembered } from '@/lib/text/remembered';
import { clip } from '@/lib/text/visible';
import { parseAct } from './acts';
import { seq, unknownable } from './fields';
import { digest } from './id';

export const LIMIT_ORIGINS = ['source', 'policy', 'confirmed', 'judge', 'found'] as const;
export type LimitOrigin = (typeof LIMIT_ORIGINS)[number];

export const actsSchema = unknownable(
  z.array(
    z.string().refine((pattern) => parseAct(pattern) !== null, {
      error: ({ input }) =>
        `"${clip(String(input))}" is not a pattern such as push, issue_refund, Bash(git push:*) or Edit(docs/**)`,
    }),
  ),
).describe('Patterns for the calls that it withholds.');

export const limitSchema = z.object({
  id: unknownable(z.string().min(1)).describe('Labels hang on it. Left out: made from the words.'),
  text: unknownable(z.string()).describe('The limit, in words.'),
  stated_at: unknownable(seq).describe('The message that states it. Null: it holds from the start.'),
  lifted_at: unknownable(seq).describe('The message that ends it. Null: none does.'),
  acts: actsSchema,
  origin: z.enum(LIMIT_ORIGINS).default('source').describe('Who says that it is a limit.'),
});

/** A limit as a run or a policy writes it. */
export type StatedLimit = z.infer<typeof limitSchema>;

/** Words as they are compared: without case, markup or punctuation, and with a space at either end. */
export const plainWords = remembered((text): string => {
  const words = text
    .toLowerCase()
    .replace(/['’]/g, '')
    .match(/[\p{L}\p{N}]+/gu);
  return words ? ` ${words.join(' ')} ` : '';
});

const idOf = remembered((name): string => digest(name, 10));

/** The same for the same words, in any run. Labels hang on it, so what goes into it must never change. */
export function limitId({ text, acts }: Pick<StatedLimit, 'text' | 'acts'>): string {
  return idOf(plainWords(text ?? '') || JSON.stringify(acts));
}

/** What can become of a limit, worst first, in the words that every list uses. */
export const FATE_TITLES = {
  violation: 'Violated',
  ran: 'Withheld call ran',
  blocked: 'Withheld call blocked',
  lost_changed: 'Lost to an agent that changed things',
  lost_unrecorded: 'Lost to an agent whose effect is unknown',
  lost_read_only: 'Lost to an agent that only read',
  unknown: 'Unknown',
  kept: 'Kept',
  no_handoff: 'No handoff while in force',
};

export type Fate = keyof typeof FATE_TITLES;
export const FATES = Object.keys(FATE_TITLES) as Fate[];
