import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';

export const COMMAND = resolve('dist/hoplens.js');

/** Runs the built command to its end. */
export function hoplens(...args: string[]) {
  return finished(spawn(process.execPath, [COMMAND, ...args]));
}

/** All that a process prints, and its exit code. */
export async function finished(child: ChildProcessWithoutNullStreams) {
  const [stdout, stderr, [code]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'exit'),
  ]);
  return { stdout, stderr, code };
}

export async function sqlRows(paths: string[], sql: string) {
  const { stdout, stderr, code } = await hoplens('sql', ...paths, '-q', sql, '--json');
  if (code !== 0) throw new Error(stderr);
  return JSON.parse(stdout);
}

/** Starts `hoplens open` on a free port. */
export function hoplensOpen(...paths: string[]) {
  return serving(spawn(process.execPath, [COMMAND, 'open', ...paths, '--port', '0']));
}

/** Waits for a `hoplens open` to print its URL. */
export async function serving(child: ChildProcessWithoutNullStreams) {
  const exited = once(child, 'exit');
  const errors = text(child.stderr);
  for await (const url of createInterface(child.stdout)) {
    return { url, stop: () => (child.kill(), exited) };
  }
  throw new Error(await errors);
}
