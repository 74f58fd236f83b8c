import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  resolve: { alias: { '@': import.meta.dirname } },
  test: {
    include: ['{lib,cli,components,scripts,docs}/**/*.test.{ts,tsx}'],
    // The default keeps a core free, which on two cores is half of them.
    maxWorkers: availableParallelism(),
    tags: [{ name: 'slow', description: 'Inputs at the limits of size.', timeout: 300_000 }],
    globalSetup: ['e2e/support/scratch.ts', 'e2e/support/corpus.ts'],
    setupFiles: ['e2e/support/seed.ts'],
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
