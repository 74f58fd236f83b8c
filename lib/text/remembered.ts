const MOST_REMEMBERED = 10_000;
const LONGEST_REMEMBERED = 1_000;

/** Saves a pure function's answers for texts that traces repeat, such as names and stock sentences. Never change an answer. */
export function remembered<Answer extends NonNullable<unknown>>(
  answerTo: (text: string) => Answer,
): (text: string) => Answer {
  const known = new Map<string, Answer>();
  return (text) => {
    if (text.length > LONGEST_REMEMBERED) return answerTo(text);
    let answer = known.get(text);
    if (answer === undefined) {
      if (known.size >= MOST_REMEMBERED) known.clear();
      known.set(text, (answer = answerTo(text)));
    }
    return answer;
  };
}
