import { defineConfig } from 'vitest/config';

export default defineConfig({
  resolve: { alias: { '@': import.meta.dirname } },
  test: {
    include: ['{lib,cli,components,scripts,docs}/**/*.test.{ts,tsx}'],
    globalSetup: ['e2e/support/scratch.ts'],
    setupFiles: ['e2e/support/seed.ts'],
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
