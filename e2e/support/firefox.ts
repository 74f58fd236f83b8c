import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { launch, type Page } from 'puppeteer-core';
import { findInstalled } from '@/scripts/chromium';
import { withApp } from './with-app';

const TIMEOUT_MS = 60_000;

/** The tests need 127.0.0.1 alone, so no name resolves, and what would call home is off. */
const OFFLINE = {
  'network.dns.disabled': true,
  'network.trr.mode': 5,
  'network.proxy.type': 0,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'app.normandy.enabled': false,
  'app.update.auto': false,
  'browser.region.network.url': '',
  'datareporting.healthreport.uploadEnabled': false,
  'dom.push.connection.enabled': false,
  'extensions.systemAddon.update.enabled': false,
  'toolkit.telemetry.enabled': false,
};

function findFirefox() {
  const found =
    process.env.HOPLENS_FIREFOX ??
    findInstalled(
      ['firefox-esr', 'firefox'],
      ['/Applications/Firefox.app/Contents/MacOS/firefox', 'C:\\Program Files\\Mozilla Firefox\\firefox.exe'],
    );
  if (!found) throw new Error('Firefox was not found. Install it, or name it in HOPLENS_FIREFOX.');
  return found;
}

/** What the tests do to a page. An element is a CSS selector, and optionally some of its text. */
function drive(page: Page) {
  const find = async (selector: string, words = '') => {
    const found = await page.waitForFunction(
      (selector, words) =>
        [...document.querySelectorAll(selector)].find(
          (element) =>
            element.textContent.includes(words) &&
            element.checkVisibility() &&
            !element.closest('[aria-busy=true]'),
        ),
      { polling: 100 },
      selector,
      words,
    );
    return found.asElement()!;
  };
  const click = async (selector: string, words?: string) => (await find(selector, words)).click();
  const texts = (selector: string) =>
    page.$$eval(selector, (all) => all.map((element) => element.textContent));
  return {
    page,
    find,
    click,
    texts,
    expectText: (selector: string, words: string) =>
      expect.poll(async () => (await texts(selector)).join('\n')).toContain(words),
    go: (screen: string) => click('nav[aria-label=Main] a', screen),
  };
}

export type Tab = ReturnType<typeof drive>;

/**
 * An installed Firefox with a new profile, which a console error or an uncaught exception fails. Puppeteer drives
 * it, because Playwright needs its own patched build, or a BiDi command that Firefox 153 lacks.
 */
export const test = withApp.extend<{ tab: Tab; downloads: string }>({
  downloads: async ({}, use) => {
    const folder = await mkdtemp(join(tmpdir(), 'hoplens-test-'));
    await use(folder);
    await rm(folder, { recursive: true });
  },

  tab: async ({ downloads }, use, info) => {
    const browser = await launch({
      browser: 'firefox',
      executablePath: findFirefox(),
      timeout: TIMEOUT_MS,
      defaultViewport: { width: 1280, height: 720 },
      extraPrefsFirefox: {
        ...OFFLINE,
        'browser.download.folderList': 2,
        'browser.download.dir': downloads,
        'browser.download.alwaysOpenPanel': false,
      },
    });
    try {
      info.annotations.push({ type: 'browser', description: await browser.version() });
      const page = await browser.newPage();
      page.setDefaultTimeout(TIMEOUT_MS);
      const complaints: string[] = [];
      page.on('console', (message) => void (message.type() === 'error' && complaints.push(message.text())));
      page.on('pageerror', (error) => void complaints.push(String(error)));
      await use(drive(page));
      await page.screenshot({ path: info.outputPath('last.png') });
      expect(complaints).toEqual([]);
    } finally {
      await browser.close();
    }
  },
});
