import type { BrowserContext } from '@playwright/test';

/** Makes each call to a worker of the pool wait for a lock of the call's name. */
const GATE = `addEventListener('message', (event) => {
  if (event.passed || !event.data.path) return;
  event.stopImmediatePropagation();
  navigator.locks.request('held:' + event.data.path[0], { mode: 'shared' }, () => {
    dispatchEvent(Object.assign(new MessageEvent('message', { data: event.data }), { passed: true }));
  });
});`;

/** What a worker tells the page while it works goes over a channel of its own. With this, its result overtakes that. */
export const LATE_NEWS = `{
  const post = MessagePort.prototype.postMessage;
  MessagePort.prototype.postMessage = function (...given) {
    setTimeout(() => post.apply(this, given), 500);
  };
}`;

/** Before the app is opened. Returns the function that holds back a call of the pool, in every tab, until it is let go. */
export async function heldCalls(context: BrowserContext, script = '') {
  await context.route('**/pool-*.worker.js', async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: GATE + script + (await response.text()) });
  });
  await context.route('/blank', (route) =>
    route.fulfill({ contentType: 'text/html', body: '<link rel=icon href=data:,>' }),
  );
  return async (call: string) => {
    const holder = await context.newPage();
    await holder.goto('/blank');
    await holder.evaluate(
      (name) =>
        new Promise((held) => void navigator.locks.request(name, () => new Promise(() => held(null)))),
      `held:${call}`,
    );
    return () => holder.close();
  };
}
