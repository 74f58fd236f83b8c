import * as z from 'zod';
import { causeOfError, checkCompletion, completionSchema, type Reply } from './answers';
import type { Judge } from './prompts';
import { type JudgeQuestion, requestBody } from './questions';

/** What OpenAI takes in one batch file. */
export const BATCH_CAPS = { requests: 50_000, bytes: 200_000_000 };

/** A line of OpenAI's batch input. */
export function batchLine(judge: Judge, question: JudgeQuestion, structured: boolean): string {
  const body = requestBody(judge, question, structured);
  return `${JSON.stringify({ custom_id: question.id, method: 'POST', url: '/v1/chat/completions', body })}\n`;
}

/** A line of a batch's output or error file, less all that is not needed. */
export const batchResultSchema = z
  .object({
    custom_id: z.string(),
    response: z.object({ status_code: z.number().nullish(), body: z.unknown().optional() }).nullish(),
    error: z.unknown().optional(),
  })
  .refine(({ response, error }) => response ?? error)
  .transform(({ custom_id: id, response, error }) => {
    const completion =
      (response?.status_code ?? 200) < 300 && completionSchema.safeParse(response?.body).data;
    if (completion) return { id, completion };
    return { id, status: response?.status_code, error: JSON.stringify(error ?? response?.body ?? null) };
  });

export type BatchResult = z.infer<typeof batchResultSchema>;

/** Undefined: the request failed, and is to be made again. */
export function replyIn(result: BatchResult, judge: Judge, question: JudgeQuestion): Reply | undefined {
  if (result.completion) return checkCompletion(judge, question, result.completion);
  const cause = causeOfError(result.status ?? 400, result.error);
  return cause === 'too_long' || cause === 'refused' ? { rejected: cause } : undefined;
}
