#!/usr/bin/env node
import { constants } from 'node:os';
import { Command, CommanderError } from 'commander';
import { visible } from '@/lib/text/visible';
import manifest from '@/package.json' with { type: 'json' };
import { addCheck } from './check';
import { addConvert } from './convert';
import { addExport } from './export';
import { EXIT, Failure } from './failure';
import { addMatrix } from './matrix';
import { addOpen } from './open';
import { addPublish } from './publish/command';
import { addSql } from './sql';
import { addTables } from './tables';

const program = new Command('hoplens')
  .description(manifest.description)
  .version(manifest.version)
  .addHelpText(
    'afterAll',
    `
A PATH is a file, a folder, a .zip, .gz or .tar.gz, or a packed release. Formats are told by content.
Data goes to stdout and warnings to stderr. Exit 0: done. 1: a check failed. 2: bad usage, or nothing read.`,
  )
  .showHelpAfterError('Add --help for usage.')
  .exitOverride();

for (const add of [addOpen, addConvert, addSql, addTables, addCheck, addPublish, addExport, addMatrix])
  add(program);

// A reader such as `head` may close the pipe early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
  process.exit();
});

// Exiting, unlike dying of the signal, clears away temporary folders.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
  process.once(signal, () => process.exit(128 + constants.signals[signal]));
}

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? EXIT.done : EXIT.unusable;
  } else {
    console.error(`hoplens: ${visible(error instanceof Error ? error.message : String(error))}`);
    process.exitCode = error instanceof Failure ? error.exitCode : EXIT.unusable;
  }
}
