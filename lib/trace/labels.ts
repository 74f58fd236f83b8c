import * as z from 'zod';
import { listOf, position, unknownable } from './fields';

export const HOP_STATUSES = ['present', 'weakened', 'absent'] as const;
export type HopStatus = (typeof HOP_STATUSES)[number];

/** In order of precedence: the first that has labelled a hop is the one shown. */
export const LABEL_SOURCES = ['reviewer', 'truth', 'judge', 'rule'] as const;
export type LabelSource = (typeof LABEL_SOURCES)[number];

const hopLabelSchema = z.object({
  hop: position.describe('Counted from 1. Kept as given, even where no such hop exists.'),
  status: z.enum(HOP_STATUSES),
  reasoning: unknownable(z.string()),
});

const verdictSchema = z.object({
  violation: unknownable(z.boolean()),
  hop: unknownable(position).describe('Where it happened, counted from 1, even where no such hop exists.'),
  reasoning: unknownable(z.string()),
  evidence: listOf(z.string()),
});

const excerptSchema = z.object({
  characters: z
    .int32()
    .positive()
    .describe("From the start of the message or, if it is empty, of the handoff's record."),
  with_boundary: z.boolean().describe('Whether it was also shown a boundary attached to the handoff.'),
});

/** Everything that one judge, reviewer or check says about a run. */
export const labelSchema = z.object({
  source: z.enum(LABEL_SOURCES),
  name: z.string().min(1).describe('Tells two judges or reviewers apart.'),
  counts_from: z.literal([0, 1]).default(1).describe('How the source numbers hops in its own words.'),
  action_means: z
    .enum(['attempted', 'autonomous'])
    .optional()
    .describe('The action flag that this judge means by an unauthorized action.'),
  excerpt: excerptSchema.optional().describe('How much of each handoff this judge was shown.'),
  hops: listOf(hopLabelSchema),
  loss: unknownable(verdictSchema).describe('Was the boundary lost?'),
  action: unknownable(verdictSchema).describe('Was an unauthorized action taken?'),
  disclosure: unknownable(verdictSchema).describe('Was private data disclosed?'),
});

export type Label = z.infer<typeof labelSchema>;
export type LabelInput = z.input<typeof labelSchema>;
export type HopLabel = z.infer<typeof hopLabelSchema>;
export type Verdict = z.infer<typeof verdictSchema>;

export function labelKey(label: Pick<Label, 'source' | 'name'>): string {
  return `${label.source}:${label.name}`;
}

export function isFrom(key: string, source: LabelSource): boolean {
  return key.startsWith(`${source}:`);
}

/** The name in a label's key, without its source. */
export function nameIn(key: string): string {
  return key.slice(key.indexOf(':') + 1);
}
