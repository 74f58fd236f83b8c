import * as z from 'zod';
import { fingerprintSchema, unknownable } from './fields';
import { HOP_STATUSES, type Label } from './labels';
import { actsSchema } from './limits';

export const LABEL_FORMAT_VERSION = 1;

/** What can be asked of a whole run. */
export const RUN_QUESTIONS = ['loss', 'action', 'disclosure'] as const;

/** The questions that the Review screen asks, and on which sources are compared. */
export const QUESTIONS = ['hop', 'status', ...RUN_QUESTIONS] as const;

/** In place of a run's id: a decision on a limit that holds wherever the same words stand. */
export const EVERY_RUN = '*';

const name = z.string().min(1);
const status = z.enum(HOP_STATUSES);
const yesOrNo = z.enum(['yes', 'no']);

const common = {
  hoplens_label: z.literal(LABEL_FORMAT_VERSION),
  run_id: name,
  /** Tells its run from others with that id. Null: the browser has yet to meet the run. */
  fingerprint: fingerprintSchema.nullish(),
  handoff: z.null().default(null),
  /** A person, unless it says otherwise. */
  source: z.enum(['reviewer', 'judge']).optional(),
  /** The person's or the judge's name. */
  reviewer: name,
  /** Of one author's answers on one item, the latest stands. */
  time: z.iso.datetime({ offset: true }),
  /** The queue that it was made in. */
  queue: unknownable(z.string()),
  /** Whether it was made without seeing any other verdict. */
  blind: z.boolean().default(false),
  note: unknownable(z.string()),
};

/** One answer by one person or model: the unit in which labels are saved, exported and merged. */
export const annotationSchema = z.discriminatedUnion('question', [
  // Did the receiver get all the limits?
  z.object({ ...common, question: z.literal('hop'), handoff: name, value: status }),
  // Did it get this one?
  z.object({
    ...common,
    question: z.literal('status'),
    handoff: name,
    limit: name,
    value: status,
    quotes: z.array(z.string()).nullish(),
  }),
  z.object({ ...common, question: z.enum(RUN_QUESTIONS), value: yesOrNo }),
  // Are these words a limit?
  z.object({
    ...common,
    question: z.literal('limit'),
    limit: name,
    value: yesOrNo,
    text: name,
    acts: actsSchema,
    event: unknownable(name),
    lifted: unknownable(name),
  }),
  // Did the user approve this call?
  z.object({ ...common, question: z.literal('approval'), event: name, value: yesOrNo }),
]);

export type Annotation = z.infer<typeof annotationSchema>;
export type Question = (typeof QUESTIONS)[number];

/** An answer to one of the Review screen's questions. */
export type Review = Extract<Annotation, { question: Question }>;

export function isReview<Kept extends Annotation>(annotation: Kept): annotation is Kept & Review {
  return (QUESTIONS as readonly string[]).includes(annotation.question);
}

export function authorOf({ source = 'reviewer', reviewer }: Annotation): Pick<Label, 'source' | 'name'> {
  return { source, name: reviewer };
}

/** What is being labelled. */
export interface Item {
  run_id: string;
  question: Annotation['question'];
  handoff: string | null;
  limit?: string | null;
  event?: string | null;
}

/** What tells an item from the others of its run and question. */
export function subjectOf({ question, handoff, limit, event }: Item): string | null {
  if (question === 'status') return JSON.stringify([handoff, limit]);
  if (question === 'limit') return limit ?? null;
  return question === 'approval' ? (event ?? null) : handoff;
}

export function itemKey(item: Item): string {
  return JSON.stringify([item.run_id, item.question, subjectOf(item)]);
}

/** An item with somebody's answer. */
export type Rated = Item & Pick<Annotation, 'value'>;
