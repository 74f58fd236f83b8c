import { defineConfig } from '@playwright/test';
import { findChromium } from './scripts/chromium';

export default defineConfig({
  testDir: 'e2e',
  testMatch: '**/*.spec.ts',
  // It needs an installed Firefox: `npm run test:firefox`.
  testIgnore: '**/firefox.spec.ts',
  globalSetup: ['./e2e/support/scratch.ts', './e2e/support/corpus.ts'],
  fullyParallel: true,
  forbidOnly: true,
  workers: 2,
  // Generous, because each test compiles DuckDB afresh. No test is about speed.
  timeout: 180_000,
  expect: { timeout: 60_000 },
  reporter: 'list',
  use: {
    viewport: { width: 1280, height: 720 },
    launchOptions: {
      executablePath: findChromium(),
      // No test runs DuckDB for long enough to repay optimising it.
      args: ['--js-flags=--liftoff-only'],
    },
  },
});
