import { fileURLToPath } from 'node:url';
import { Command } from 'commander';
import { visible } from '@/lib/text/visible';
import manifest from '@/package.json' with { type: 'json' };
import { addAudit } from './audit/command';
import { addCheck } from './check';
import { addConvert } from './convert';
import { addExport } from './export';
import { addJudge } from './judge/command';
import { addMatrix } from './matrix';
import { addOpen } from './open';
import { addPublish } from './publish/command';
import { withoutSecrets } from './redaction';
import { addSql } from './sql';
import { addTables } from './tables';

const COMMANDS = [
  addOpen,
  addAudit,
  addJudge,
  addConvert,
  addSql,
  addTables,
  addCheck,
  addPublish,
  addExport,
  addMatrix,
];

const EXAMPLES = `
Examples:
  hoplens open                          explore the bundled, simulated study
  hoplens open results/                 explore your own traces
  hoplens open results/ --watch         follow them as they grow
  hoplens open --collect spans/         receive OpenTelemetry from running agents
  hoplens audit results/                list their limits, worst first
  hoplens tables results/               print their tables
  hoplens publish results/ --out site   write them as a static site
  hoplens sql --help                    list one command's options`;

const CONVENTIONS = `
A PATH is a file, a folder, a .zip, .gz, .zst or .tar.gz, or a packed release.
Formats are told by content. Data goes to stdout and warnings to stderr.
Exit 0: done. 1: a check failed. 2: bad usage, nothing read, or a check that could not be made.
Manual: ${fileURLToPath(new URL('../docs/cli.md', import.meta.url))}`;

/** Every command and flag. Bad usage throws, and leaves the exit to the caller. */
export function createProgram(): Command {
  const program = new Command('hoplens')
    .description(manifest.description)
    .version(manifest.version)
    .addHelpText('after', EXAMPLES)
    .addHelpText('afterAll', CONVENTIONS)
    // A usage error quotes the argument, which the shell may have filled in from a file's name.
    .configureOutput({ outputError: (message, write) => write(visible(withoutSecrets(message))) })
    .showHelpAfterError('Add --help for usage.')
    .exitOverride();
  for (const add of COMMANDS) add(program);
  return program;
}
