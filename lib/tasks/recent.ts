export type Recent<Value> = (key: string, make: () => Promise<Value>, afresh?: boolean) => Promise<Value>;

/** Remembers the last few answers by key. A failure is forgotten, so that it can be tried again. */
export function recent<Value>(most: number): Recent<Value> {
  const answers = new Map<string, Promise<Value>>();
  return (key, make, afresh) => {
    const answer = (afresh ? undefined : answers.get(key)) ?? make();
    answers.delete(key);
    answers.set(key, answer);
    answer.catch(() => answers.get(key) === answer && answers.delete(key));
    const [oldest = key] = answers.keys();
    if (answers.size > most) answers.delete(oldest);
    return answer;
  };
}
