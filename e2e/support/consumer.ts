import { mkdirSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { folderOf } from './folders';

/** Another project, which has the built package and the agent SDKs among its dependencies. */
export function consumerOf(files: Record<string, unknown>) {
  const folder = folderOf({ 'package.json': { type: 'module' }, ...files }, 'consumer');
  mkdirSync(join(folder, 'node_modules'));
  for (const [name, path] of Object.entries({
    hoplens: '.',
    '@google': 'node_modules/@google',
    '@openai': 'node_modules/@openai',
  })) {
    symlinkSync(resolve(path), join(folder, 'node_modules', name), 'junction');
  }
  return folder;
}
