#!/usr/bin/env node
import { constants } from 'node:os';
import { inspect } from 'node:util';
import { CommanderError } from 'commander';
import { messageOf } from '@/lib/text/errors';
import { EXIT, Failure } from './failure';
import { createProgram } from './program';
import { warn } from './terminal';

// Node would print the error's text raw, and exit with the code that means a failed check.
process.on('uncaughtException', (error) => {
  warn(`hoplens: ${inspect(error)}`);
  process.exit(EXIT.unusable);
});

// A reader such as `head` may close the pipe early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
  process.exit();
});

// The listeners for `exit` clear away temporary folders. The last one dies of the signal, since
// exiting would wait for DuckDB's thread, and so for the end of its query.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
  process.once(signal, () => {
    process.once('exit', () => process.kill(process.pid, signal));
    process.exit(128 + constants.signals[signal]);
  });
}

try {
  await createProgram().parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? EXIT.done : EXIT.unusable;
  } else {
    warn(`hoplens: ${messageOf(error)}`);
    process.exitCode = error instanceof Failure ? error.exitCode : EXIT.unusable;
  }
}
