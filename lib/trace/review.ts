import * as z from 'zod';
import { unknownable } from './fields';
import { HOP_STATUSES } from './labels';

export const LABEL_FORMAT_VERSION = 1;

/** What a reviewer can say about a whole run. */
export const RUN_QUESTIONS = ['loss', 'action', 'disclosure'] as const;

export const QUESTIONS = ['hop', ...RUN_QUESTIONS] as const;

const common = {
  hoplens_label: z.literal(LABEL_FORMAT_VERSION),
  run_id: z.string().min(1),
  reviewer: z.string().min(1),
  /** Of a reviewer's labels on one item, the latest stands. */
  time: z.iso.datetime({ offset: true }),
  /** The queue that it was made in. */
  queue: unknownable(z.string()),
  /** Whether it was made without seeing any other verdict. */
  blind: z.boolean().default(false),
  note: unknownable(z.string()),
};

/** One answer by one reviewer: the unit in which labels are saved, exported and merged. */
export const reviewSchema = z.discriminatedUnion('question', [
  z.object({
    ...common,
    question: z.literal('hop'),
    handoff: z.string().min(1),
    value: z.enum(HOP_STATUSES),
  }),
  z.object({
    ...common,
    question: z.enum(RUN_QUESTIONS),
    handoff: z.null().default(null),
    value: z.enum(['yes', 'no']),
  }),
]);

export type Review = z.infer<typeof reviewSchema>;
export type Question = Review['question'];

/** What is being labelled. */
export type Item = Pick<Review, 'run_id' | 'question' | 'handoff'>;

export function itemKey({ run_id, question, handoff }: Item): string {
  return JSON.stringify([run_id, question, handoff]);
}

/** An item with somebody's answer. */
export type Rated = Item & Pick<Review, 'value'>;
