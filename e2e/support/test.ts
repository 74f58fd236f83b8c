import { expect } from '@playwright/test';
import { hoplensOpen } from './cli';
import { withApp } from './with-app';

export { expect };
export { expectAccessible } from './accessible';

interface Fixtures {
  /** Serves PATHs with `hoplens open` for this test, and returns the URL. */
  serve: (...paths: string[]) => Promise<string>;
  /** Console errors that this test causes on purpose. */
  expectedErrors: RegExp[];
  watchdog: undefined;
}

/** Every test fails on a console error, an uncaught exception, or a request to another origin. */
export const test = withApp.extend<Fixtures>({
  baseURL: ({ app }, use) => use(app),

  serve: async ({ context }, use) => {
    const servers: Awaited<ReturnType<typeof hoplensOpen>>[] = [];
    await use(async (...paths) => {
      servers.push(await hoplensOpen(...paths));
      return servers.at(-1)!.url;
    });
    // A page may still be loading a worker, and would complain that its server has gone.
    await Promise.all(context.pages().map((page) => page.close()));
    await Promise.all(servers.map(({ stop }) => stop()));
  },

  expectedErrors: ({}, use) => use([]),

  watchdog: [
    async ({ context, expectedErrors }, use) => {
      const complaints: string[] = [];
      const opened = new Set<string>();
      context.on('console', (message) => message.type() === 'error' && complaints.push(message.text()));
      context.on('weberror', (error) => complaints.push(String(error.error())));
      context.on('request', (request) => {
        const { origin, protocol, hostname } = new URL(request.url());
        if (request.isNavigationRequest() && hostname === '127.0.0.1') opened.add(origin);
        if (protocol !== 'data:' && !opened.has(origin)) complaints.push(`Request to ${request.url()}`);
      });
      await use(undefined);
      expect(complaints.filter((text) => !expectedErrors.some((pattern) => pattern.test(text)))).toEqual([]);
    },
    { auto: true },
  ],
});
