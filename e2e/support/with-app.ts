import { test } from '@playwright/test';
import { hoplensOpen } from './cli';

/** Gives tests the URL of `hoplens open`, in whichever browser they run. */
export const withApp = test.extend<object, { app: string }>({
  app: [
    async ({}, use) => {
      const { url, stop } = await hoplensOpen();
      await use(url);
      await stop();
    },
    { scope: 'worker' },
  ],
});
