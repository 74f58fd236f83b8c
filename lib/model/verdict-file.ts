import * as z from 'zod';
import { locate } from '@/lib/text/locate';
import { countOf, formatCount } from '@/lib/text/numbers';
import { groupBy } from '@/lib/text/order';
import { eventKeys } from './event-keys';
import { isUsersSide, receivedText } from './events';
import { fingerprintSchema, listOf } from './fields';
import { labelKey, labelSchema, limitDecisionSchema, limitStatusSchema, rulingSchema } from './labels';
import type { Finding, Run } from './run';

export const VERDICT_FORMAT_VERSION = 1;

/** What `hoplens judge` asks about. */
export const TOPICS = ['limits', 'acts', 'lifting', 'status', 'approval'] as const;
export type Topic = (typeof TOPICS)[number];

export const QUESTION_ID = new RegExp(`^(?:${TOPICS.join('|')})-[0-9a-f]{24}$`);

/** Why an answer gives no label. */
const REJECTIONS = {
  not_json: 'not JSON',
  invalid: 'not in the form asked for',
  unquoted: 'without a true quotation',
  copied: 'copied from the trace',
  cut_off: 'cut off',
  refused: 'refused',
  too_long: 'too long for the model',
};

export type Rejection = keyof typeof REJECTIONS;
const rejection = z.enum(Object.keys(REJECTIONS) as Rejection[]);

const common = { hoplens_verdict: z.literal(VERDICT_FORMAT_VERSION), judge: z.string().min(1) };

/** One question's answer, kept so that it is never asked again. */
export const savedAnswerSchema = z.object({
  ...common,
  question: z.string().regex(QUESTION_ID),
  answer: z.record(z.string(), z.unknown()).optional(),
  rejected: rejection.optional(),
  /** Its request failed, so it is asked after all others. */
  failed: z.boolean().optional(),
});

/** All that one judge says of one run. Its quotations have no secrets in them. */
export const runVerdictSchema = z.object({
  ...common,
  model: z.string(),
  prompt: z.string(),
  time: z.iso.datetime({ offset: true }),
  run_id: z.string().min(1),
  fingerprint: fingerprintSchema.optional(),
  limits: listOf(limitDecisionSchema),
  statuses: listOf(limitStatusSchema),
  approvals: listOf(rulingSchema),
  /** One for each of its questions that has no usable answer. */
  rejected: listOf(rejection),
});

export type RunVerdict = z.infer<typeof runVerdictSchema>;
export type Judgement = Pick<RunVerdict, 'limits' | 'statuses' | 'approvals' | 'rejected'>;

/** Such as "2 cut off, 1 refused". */
export function describeRejections(rejected: readonly Rejection[]): string {
  return [...groupBy(rejected.toSorted(), (kind) => kind)]
    .map(([kind, { length }]) => `${formatCount(length)} ${REJECTIONS[kind]}`)
    .join(', ');
}

/**
 * A run with this as all that the judge says of it. Each quotation is sought again in the run's own text, which puts
 * back what was redacted, and leaves out a verdict on words that have changed since.
 */
export function withJudgement(run: Run, name: string, judgement: Judgement): Run {
  const events = new Map(eventKeys(run.events).map((key, seq) => [key, run.events[seq]]));
  const limits = judgement.limits.flatMap((limit) => {
    const message = events.get(limit.event ?? '');
    const text = message && isUsersSide(message) && locate(limit.text, message.text);
    return text ? { ...limit, text } : [];
  });
  const statuses = judgement.statuses.flatMap((status) => {
    const handoff = events.get(status.handoff);
    if (handoff?.type !== 'handoff') return [];
    const quotes = status.quotes.flatMap((quote) => locate(quote, receivedText(handoff) ?? '') ?? []);
    const isQuoted =
      quotes.length === status.quotes.length && (quotes.length > 0 || status.status === 'absent');
    return isQuoted ? { ...status, quotes } : [];
  });
  const approvals = judgement.approvals.filter(({ call }) => events.get(call)?.type === 'call');

  const opening = `The judge ${name} `;
  const findings: Finding[] = run.findings.filter(({ message }) => !message.startsWith(opening));
  const add = (code: string, predicate: string): unknown =>
    findings.push({ code, message: opening + predicate, seq: null });
  const unfit = sizeOf(judgement) - sizeOf({ limits, statuses, approvals });
  if (unfit > 0)
    add(
      'label_fits_nothing',
      `has ${countOf(unfit, 'verdict')} on events or words that this run does not have.`,
    );
  if (judgement.rejected.length > 0) {
    const questions = countOf(judgement.rejected.length, 'question');
    add('judge_failed', `gave no usable answer to ${questions}: ${describeRejections(judgement.rejected)}.`);
  }

  const label = { ...labelSchema.parse({ source: 'judge', name }), limits, statuses, approvals };
  const others = run.labels.filter((other) => labelKey(other) !== labelKey(label));
  return { ...run, labels: [...others, label], findings };
}

export function sizeOf({ limits, statuses, approvals }: Omit<Judgement, 'rejected'>): number {
  return limits.length + statuses.length + approvals.length;
}
