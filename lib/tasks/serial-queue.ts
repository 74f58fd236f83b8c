export type SerialQueue = <Result>(task: () => Promise<Result>) => Promise<Result>;

/** A queue whose tasks run one at a time, in order. One that fails does not hold up the next. */
export function serialQueue(): SerialQueue {
  let last: Promise<unknown> = Promise.resolve();
  return (task) => {
    const result = last.then(task);
    last = result.catch(() => undefined);
    return result;
  };
}
