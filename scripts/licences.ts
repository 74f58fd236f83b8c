import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { build } from 'esbuild';
import { WORKERS } from './engine';

/** Next and Tailwind add these to the page, though no source file imports them. */
const ADDED_BY_THE_BUILD = ['next', 'react-dom', 'scheduler', 'tailwindcss'];
const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;
const NOTICE_FILE = /^(?:licen[cs]e|notice|copying)\b/i;

/** The licences of Hoplens and of every package in the app. They ask to go with each copy, and a published site is one. */
export async function licenceNotices(): Promise<string> {
  const { metafile } = await build({
    entryPoints: ['app/page.tsx', ...Object.values(WORKERS)],
    bundle: true,
    metafile: true,
    write: false,
    outdir: 'unwritten',
    external: ['next'],
    logLevel: 'error',
  });
  const folders = new Set([
    ...ADDED_BY_THE_BUILD.map((name) => `node_modules/${name}`),
    ...Object.keys(metafile.inputs).flatMap((path) => PACKAGE_FOLDER.exec(path) ?? []),
  ]);
  const notices = await Promise.all(['.', ...[...folders].sort()].map(noticeOf));
  return notices.join(`\n\n${'='.repeat(80)}\n\n`);
}

async function noticeOf(folder: string): Promise<string> {
  const read = (file: string): Promise<string> => readFile(join(folder, file), 'utf8');
  const { name, version, license } = JSON.parse(await read('package.json')) as Record<string, string>;
  const files = (await readdir(folder)).filter((file) => NOTICE_FILE.test(file)).sort();
  return [`${name} ${version} (${license})`, ...(await Promise.all(files.map(read)))].join('\n\n').trim();
}
