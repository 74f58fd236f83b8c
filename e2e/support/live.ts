import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { COMMAND } from './cli';

/** Starts `hoplens open` with `--watch` or `--collect` among its arguments. The port is a free one unless they name it. */
export async function hoplensLive(...args: string[]) {
  const child = spawn(process.execPath, [COMMAND, 'open', '--port', '0', ...args]);
  const exited = once(child, 'exit');
  const printed = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const) child[name].on('data', (text) => (printed[name] += text));
  const [url] = await Promise.race([
    once(createInterface(child.stdout), 'line'),
    exited.then(() => Promise.reject(new Error(printed.stderr))),
  ]);
  return {
    url: url as string,
    port: new URL(url).port,
    pid: child.pid!,
    printed,
    stop: (signal?: NodeJS.Signals) => (child.kill(signal), exited),
  };
}
