import { execFileSync } from 'node:child_process';
import { chmod, cp, mkdir, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { build } from 'esbuild';
import { writerInto } from '@/cli/files';
import { contentHash } from '@/lib/io/data-files';
import { CLAIMS_FOLDER } from '@/lib/reports/tables/claims/shipped';
import { packBundledReleases } from './bundled-releases';
import { afterCharset, withContentPolicy } from './content-policy';
import { buildEngine, bundle, type EngineFile } from './engine';
import { fingerprintSources } from './fingerprint';
import { licenceNotices } from './licences';
import { buildModules } from './modules';

const APP = 'dist/app';
const COMMAND = 'dist/hoplens.js';
const STAMP = 'dist/.built-from';

/** What a browser has imported is read and assembled again whenever this code has changed. */
const IMPORTERS = ['lib/release/ingest/read-files.ts', 'lib/formats/assemble.ts'];

/** No view leads to it, and it would be a page without the content security policy. */
const NEXT_ERROR_PAGE = /^(404|_not-found)\b/;

/** Chromium then compiles a script on another thread while it loads, and not piece by piece on the page's. */
const COMPILE_AHEAD = '//# allFunctionsCalledOnLoad\n';

const { resolve } = createRequire(import.meta.url);

async function buildApp(engine: readonly EngineFile[]): Promise<void> {
  const names = Object.fromEntries(engine.map(({ name, path }) => [name, path]));
  execFileSync(process.execPath, [resolve('next/dist/bin/next'), 'build'], {
    stdio: ['ignore', process.stderr, process.stderr],
    env: {
      ...process.env,
      NEXT_TELEMETRY_DISABLED: '1',
      NEXT_PUBLIC_ENGINE_NAMES: JSON.stringify(names),
      NEXT_PUBLIC_IMPORTERS_VERSION: await contentHash(
        Buffer.concat(await Promise.all(IMPORTERS.map((source) => bundle(source)))),
      ),
    },
  });
  await rename('out', APP);
  for (const name of await readdir(APP)) {
    if (NEXT_ERROR_PAGE.test(name)) await rm(join(APP, name), { recursive: true });
  }
  for (const { path, content } of engine) await writerInto(APP)(path, content);
  await cp('traces/claims', join(APP, CLAIMS_FOLDER), { recursive: true });
  await writeFile(join(APP, 'licences.txt'), await licenceNotices());
  const page = join(APP, 'index.html');
  // It goes before the style sheet, which it would otherwise wait for.
  const headStart = new TextDecoder().decode(await bundle('lib/release/browser/head-start.ts', names));
  const html = afterCharset(await readFile(page, 'utf8'), `<script>${headStart}</script>`);
  await writeFile(page, withContentPolicy(html));
  for (const [, path = ''] of html.matchAll(/<script src="([^"]+)"/g))
    await writeFile(join(APP, path), COMPILE_AHEAD + (await readFile(join(APP, path), 'utf8')));
}

async function buildCommand(): Promise<void> {
  await build({
    entryPoints: {
      hoplens: 'cli/main.ts',
      'analyse.worker': 'cli/analyse.worker.ts',
      'read.worker': 'cli/read.worker.ts',
      'follow.worker': 'cli/live/follow.worker.ts',
    },
    outdir: 'dist',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    packages: 'external',
  });
  await chmod(COMMAND, 0o755);
}

const fingerprint = await fingerprintSources();
const builtFrom = await readFile(STAMP, 'utf8').catch(() => null);

if (!process.argv.includes('--if-stale') || builtFrom !== fingerprint) {
  console.error('Building Hoplens…');
  await rm('dist', { recursive: true, force: true });
  await mkdir('dist');
  await buildApp(await buildEngine());
  await Promise.all([buildCommand(), buildModules(), packBundledReleases(APP)]);
  await writeFile(STAMP, fingerprint);
}
