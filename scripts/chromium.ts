import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from '@playwright/test';

/** The first of some commands that is on the PATH, or else the first of the places that exists. */
export function findInstalled(commands: readonly string[], places: readonly string[]): string | undefined {
  const onPath = (process.env.PATH ?? '')
    .split(delimiter)
    .flatMap((folder) => commands.map((name) => join(folder, name)));
  return [...onPath, ...places].find(existsSync);
}

/** The shell comes first: it draws no window of its own for each test, which saves a quarter of the time. */
const COMMANDS = [
  'chromium-headless-shell',
  'chromium',
  'chromium-browser',
  'google-chrome',
  'google-chrome-stable',
];
const USUAL_PLACES = [
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
  'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
];

/** The browser for the tests: the one named in HOPLENS_CHROMIUM, an installed one, or Playwright's own. */
export function findChromium(): string | undefined {
  return (
    process.env.HOPLENS_CHROMIUM ?? findInstalled(COMMANDS, [...USUAL_PLACES, chromium.executablePath()])
  );
}
