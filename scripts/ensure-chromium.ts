import { spawnSync } from 'node:child_process';
import { findChromium } from './chromium';

const INSTALLERS = ['npx playwright install chromium'];
if (process.getuid?.() === 0)
  INSTALLERS.unshift('apt-get update -qq && apt-get install -y -qq chromium-headless-shell');

for (const installer of INSTALLERS) {
  if (findChromium()) break;
  console.error(`The browser tests need Chromium. Trying: ${installer}`);
  spawnSync(installer, {
    shell: true,
    stdio: 'inherit',
    env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
  });
}

if (!findChromium()) {
  console.error(`Chromium could not be installed. Install it with one of these, and run "npm test" again:
  Debian         sudo apt-get install chromium
  macOS          brew install --cask google-chrome
  anywhere       npx playwright install --with-deps chromium
or set HOPLENS_CHROMIUM to the path of any Chrome or Chromium.`);
  process.exit(1);
}
