import type { JSHandle, Page } from '@playwright/test';
import { bundled } from './browser';
import type * as references from './in-page/references';

/** Times a reference in a new worker of the page, without the worker's start. */
export async function timeInWorker(
  page: Page,
  name: keyof typeof references,
  input: JSHandle | object,
): Promise<{ time: number; count: number }> {
  const script = `${await bundled('e2e/bench/in-page/references.ts')}
    onmessage = ({ data }) => {
      const start = performance.now();
      bench.${name}(data).then((count) => postMessage({ time: performance.now() - start, count }), reportError);
    };`;
  return page.evaluate(
    ({ script, input }) =>
      new Promise((resolve, reject) => {
        const worker = new Worker(URL.createObjectURL(new Blob([script])));
        worker.addEventListener('message', ({ data }) => resolve(data));
        worker.addEventListener('error', ({ message }) => reject(new Error(message)));
        worker.postMessage(input);
      }),
    { script, input },
  );
}
