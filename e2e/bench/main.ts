import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import { anotherRun } from './measure/another-run';
import { ceiling } from './measure/ceiling';
import { coldLink } from './measure/cold-link';
import { command } from './measure/command';
import { facts } from './measure/facts';
import { importing } from './measure/import';
import { live } from './measure/live';
import { longRun } from './measure/long-run';
import { longerRun } from './measure/longer-run';
import { mainThread } from './measure/main-thread';
import { moreRuns } from './measure/more-runs';
import { reading } from './measure/reading';
import { search } from './measure/search';
import { tables } from './measure/tables';
import { printProfiles } from './profile';
import { describeSetting, lineOf, tableOf } from './report';
import type { Row } from './row';
import { Workspace } from './workspace';

/** The first publishes the site that the others open. */
const MEASUREMENTS: Record<string, (workspace: Workspace) => AsyncIterable<Row>> = {
  'more-runs': moreRuns,
  command,
  'longer-run': longerRun,
  'cold-link': coldLink,
  'long-run': longRun,
  'another-run': anotherRun,
  tables,
  facts,
  search,
  import: importing,
  'main-thread': mainThread,
  reading,
  live,
  ceiling,
};

/** Finding the ceiling takes minutes of running out of memory, and it seldom moves. */
const USUAL = Object.keys(MEASUREMENTS).filter((name) => name !== 'ceiling');

function count(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a whole number above 0.');
  return Number(text);
}

const options = new Command('npm run bench --')
  .option('--runs <N>', 'how many runs to generate', count, 90_000)
  .option('--repeats <N>', 'how many rounds each median is of', count, 3)
  .addOption(
    new Option('--only <NAME...>', 'what to measure')
      .choices(Object.keys(MEASUREMENTS))
      .default(USUAL, 'all but ceiling'),
  )
  .option('--keep <DIR>', 'keep the data, the sites and the peers here, and use them again')
  .option('--json <FILE>', 'where to write the figures', join(tmpdir(), 'hoplens-bench.json'))
  .option('--profile', 'print the top costs of an import and of a long run instead')
  .parse()
  .opts<{ runs: number; repeats: number; only: string[]; keep?: string; json: string; profile?: true }>();

/** A measurement that fails says why, and the others go on. */
async function* rowsOf(name: string, workspace: Workspace): AsyncIterable<Row> {
  try {
    yield* MEASUREMENTS[name]!(workspace);
  } catch (error) {
    console.error(error);
    process.exitCode = 1;
    yield { work: name, notMeasured: (error as Error).message.split('\n')[0]! };
  }
}

async function measure(workspace: Workspace): Promise<void> {
  const rows: Row[] = [];
  const setting = await describeSetting(options.runs, options.repeats);
  await mkdir(dirname(options.json), { recursive: true });
  for (const name of options.only) {
    console.error(`${name}, at ${Math.round(process.uptime())} s`);
    for await (const row of rowsOf(name, workspace)) {
      console.error(lineOf(row));
      rows.push(row);
      // Each time, so that an interrupted run keeps what it has measured.
      await writeFile(options.json, JSON.stringify({ setting, rows }, null, 2));
    }
  }
  console.log(`\n${setting}\n\n${tableOf(rows)}`);
  console.error(`\nThe figures are in ${options.json}.`);
}

const folder = options.keep ? resolve(options.keep) : await mkdtemp(join(tmpdir(), 'hoplens-bench-'));
await mkdir(folder, { recursive: true });
const workspace = new Workspace(folder, options.runs, options.repeats);
try {
  await (options.profile ? printProfiles(workspace) : measure(workspace));
} finally {
  workspace.close();
  if (!options.keep) await rm(folder, { recursive: true, force: true });
}
