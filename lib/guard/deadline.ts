/** A timer set for longer fires at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** The question's answer, or a rejection if it throws or is late. */
export async function within<Answer>(
  milliseconds: number,
  question: () => Answer | Promise<Answer>,
): Promise<Answer> {
  const answer = question();
  // Replaying a release asks a million times, and a timer costs more than the answer.
  if (typeof (answer as Partial<PromiseLike<Answer>> | null)?.then !== 'function') return answer;
  let timer: ReturnType<typeof setTimeout> | undefined;
  const late = new Promise<never>((_, reject) => {
    const giveUp = (): void => reject(new Error(`No answer within ${milliseconds} ms.`));
    timer = setTimeout(giveUp, Math.min(milliseconds, LONGEST_TIMER_MS));
  });
  try {
    return await Promise.race([answer, late]);
  } finally {
    clearTimeout(timer);
  }
}
