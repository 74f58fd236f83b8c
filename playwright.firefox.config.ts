import { defineConfig } from '@playwright/test';
import shared from './playwright.config';

export default defineConfig(shared, { testMatch: '**/firefox.spec.ts', testIgnore: [], workers: 1 });
