import * as z from 'zod';
import { clip } from '@/lib/text/clip';
import { parseAct } from './acts';
import { seq, unknownable } from './fields';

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
