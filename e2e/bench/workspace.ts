import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, rename, rm, symlink, writeFile } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { servePlainly } from '@/e2e/support/plain-server';
import { catalogueSchema } from '@/lib/release/packed/catalogue';
import { CATALOGUE_FILE, RELEASES_FOLDER } from '@/lib/release/packed/layout';
import { PackedRelease } from '@/lib/release/packed/packed';
import { writeRelease } from './data/release';

export const execute = promisify(execFile);

const PRINT_USAGE = `data:text/javascript,import { isMainThread } from 'node:worker_threads';
  if (isMainThread) process.on('exit', () => console.error('usage ' + JSON.stringify(process.resourceUsage())))`;

/** Runs Node with these arguments. `cpu` is the time of all its threads, and `memory` its peak. */
export async function costOf(command: readonly string[]): Promise<Record<'time' | 'cpu' | 'memory', number>> {
  const start = performance.now();
  const { stderr } = await execute(process.execPath, ['--import', PRINT_USAGE, ...command], {
    maxBuffer: Infinity,
  });
  const usage = JSON.parse(/^usage (.*)$/m.exec(stderr)![1]!) as NodeJS.ResourceUsage;
  return {
    time: performance.now() - start,
    cpu: (usage.userCPUTime + usage.systemCPUTime) / 1000,
    memory: usage.maxRSS * 1024,
  };
}

export type Server = Awaited<ReturnType<typeof servePlainly>>;

export async function filesIn(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  return entries.filter((entry) => entry.isFile()).map(({ parentPath, name }) => join(parentPath, name));
}

/** A site's own release, and its folder within the site. */
export async function releaseOf(site: string): Promise<{ release: PackedRelease; path: string }> {
  const catalogue = await readFile(join(site, RELEASES_FOLDER, CATALOGUE_FILE), 'utf8');
  const path = `${RELEASES_FOLDER}/${catalogueSchema.parse(JSON.parse(catalogue)).releases[0]!.id}/`;
  return { release: await PackedRelease.open((file) => readFile(join(site, path, file))), path };
}

/** The benchmark's folder. What is in it is made once, when a measurement first asks for it. */
export class Workspace {
  private readonly servers = new Map<string, Server>();

  constructor(
    readonly folder: string,
    readonly runs: number,
    readonly repeats: number,
  ) {}

  /** `make` works under another name, so that an interrupted run leaves nothing that looks whole. */
  async made(name: string, make: (path: string) => unknown): Promise<string> {
    const [path, draft] = [join(this.folder, name), join(this.folder, `draft-${name}`)];
    if (existsSync(path)) return path;
    await rm(draft, { recursive: true, force: true });
    await mkdir(draft, { recursive: true });
    await make(draft);
    await rename(draft, path);
    return path;
  }

  traces(runs = this.runs): Promise<string> {
    return this.made(`traces-${runs}`, (folder) => writeRelease(folder, runs));
  }

  /** The published site of some traces, as the present build makes it. */
  async site(traces?: string): Promise<string> {
    const source = traces ?? (await this.traces());
    const stamp = await readFile(this.stampOf(source), 'utf8').catch(() => null);
    if (stamp !== (await readFile('dist/.built-from', 'utf8'))) await this.publish(source);
    return `${source}-site`;
  }

  async publish(traces: string): Promise<{ time: number; memory: number }> {
    const site = `${traces}-site`;
    for (const path of [this.stampOf(traces), site]) await rm(path, { recursive: true, force: true });
    const cost = await costOf(['dist/hoplens.js', 'publish', traces, '--out', site]);
    await writeFile(this.stampOf(traces), await readFile('dist/.built-from'));
    return cost;
  }

  async serve(folder: string): Promise<Server> {
    if (!this.servers.has(folder)) this.servers.set(folder, await servePlainly(folder, '/paper/'));
    return this.servers.get(folder)!;
  }

  /** An empty page from which the app's engine and the workspace's files can be fetched. */
  async blankPage(): Promise<{ url: string; urlOf: (folder: string) => string }> {
    await this.made('blank', (folder) =>
      writeFile(join(folder, 'page.html'), '<base href="../app/"><input type=file multiple>'),
    );
    await rm(join(this.folder, 'app'), { force: true });
    await symlink(resolve('dist/app'), join(this.folder, 'app'), 'junction');
    const { url } = await this.serve(this.folder);
    return { url: `${url}blank/page.html`, urlOf: (folder) => `${url}${basename(folder)}/` };
  }

  close(): void {
    for (const { stop } of this.servers.values()) stop();
  }

  private stampOf(traces: string): string {
    return `${traces}-site.built-from`;
  }
}
