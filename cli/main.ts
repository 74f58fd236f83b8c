#!/usr/bin/env node
import { inspect } from 'node:util';
import { CommanderError } from 'commander';
import { messageOf } from '@/lib/text/errors';
import { EXIT, Failure } from './failure';
import { createProgram } from './program';
import { endOnSignals } from './signals';
import { warn } from './terminal';

// Node would print the error's text raw, and exit with the code that means a failed check.
process.on('uncaughtException', (error) => {
  warn(`hoplens: ${inspect(error)}`);
  process.exit(EXIT.unusable);
});

const program = createProgram();
let isCheck = false;
program.hook('preAction', (_, command) => {
  const { failOn, claims, strict } = command.opts();
  isCheck = Boolean(failOn ?? claims ?? strict) || command.name() === 'matrix';
});

// A reader such as `head` may close the pipe early. A check that was cut short has not passed.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
  process.exit(process.exitCode || (isCheck ? EXIT.unusable : EXIT.done));
});

endOnSignals();

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? EXIT.done : EXIT.unusable;
  } else {
    warn(`hoplens: ${messageOf(error)}`);
    process.exitCode = error instanceof Failure ? error.exitCode : EXIT.unusable;
  }
}
