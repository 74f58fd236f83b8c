import { type Command, Option } from 'commander';
import { analyseLimits } from '@/lib/analysis/analyse';
import { readBoundary } from '@/lib/analysis/boundary';
import { assumedNote } from '@/lib/analysis/limits/describe';
import { compareFates, followLimits } from '@/lib/analysis/limits/fates';
import { countOf, formatCount } from '@/lib/text/numbers';
import { compareText } from '@/lib/text/order';
import type { Run } from '@/lib/model/run';
import { strictOption } from '@/cli/options';
import { type ReadOptions, readPaths } from '@/cli/read-paths';
import { learnSecrets, withoutSecrets } from '@/cli/redaction';
import { print, printJson, warn } from '@/cli/terminal';
import { allowUnknownOption, placeOfRun, type UnknownOptions } from '@/cli/unchecked';
import { type Checked, enforce, FAILS, gapIn, type Level } from './fail-on';
import { audited, report } from './rows';

interface AuditOptions extends ReadOptions, UnknownOptions {
  json?: boolean;
  failOn?: Level;
}

const HOW_TO_CONFIRM =
  'Accept or reject each in "hoplens open", export your labels from Review, and add that file to the PATHs.';

const JSON_FIELDS = `
With --json, a limit has the columns of the SQL table limits, and acts, source_file, simulated, summary,
statuses (seq, kind, hop, to, status, label_source, assumed, receiver) and calls (seq, id, agent, call, outcome).`;

export function addAudit(program: Command): void {
  program
    .command('audit')
    .description('list each limit and what became of it, worst first')
    .argument('<PATH...>', 'traces to read')
    .option('--json', 'print an array of limits, with their statuses and calls')
    .addOption(
      new Option(
        '--fail-on <LEVEL>',
        'exit 1 if a confirmed limit came to this or worse, 2 if that is unknown',
      ).choices(Object.keys(FAILS)),
    )
    .addOption(allowUnknownOption())
    .addOption(strictOption())
    .addHelpText('after', JSON_FIELDS)
    .action(audit);
}

async function audit(paths: string[], { json, failOn, ...options }: AuditOptions): Promise<void> {
  const batches: Checked[][] = [];
  let read = 0;
  for await (const { runs } of readPaths(paths, { ...options, failOn })) {
    read += runs.length;
    // A piece cut from a long text would otherwise keep all of that text in memory.
    batches.push(structuredClone(runs.flatMap((run) => auditRun(run, failOn))));
  }
  const checked = batches
    .flat()
    .sort(({ row: a }, { row: b }) => compareFates(a, b) || compareText(a.run_id, b.run_id));
  const rows = checked.map(({ row }) => row);
  const shown = withoutSecrets(rows);
  await (json ? printJson(shown) : print(report(shown)));

  const guesses = rows.filter(({ origin }) => origin === 'found');
  const runs = new Set(rows.map(({ run_id }) => run_id)).size;
  warn(
    rows.length === 0
      ? 'No limit is stated or was found. The finder reads only English; "hoplens judge" reads any language.'
      : `${countOf(rows.length, 'limit')} in ${countOf(runs, 'run')}.`,
  );
  if (guesses.length > 0) {
    const are = guesses.length === 1 ? 'is an unconfirmed guess' : 'are unconfirmed guesses';
    warn(`${formatCount(guesses.length)} ${are}, which --fail-on leaves out. ${HOW_TO_CONFIRM}`);
  }
  const assumed = rows.flatMap(({ statuses }) => statuses).filter((status) => status.assumed).length;
  if (assumed > 0) warn(`${assumedNote(assumed)} Load spans with the receivers’ prompts to check that.`);
  if (failOn) enforce(failOn, checked, read, options);
}

function auditRun(run: Run, level: Level | undefined): Checked[] {
  const analysis = analyseLimits(run);
  const checked = followLimits(analysis, readBoundary(analysis)).map((followed) => ({
    row: audited(run, followed),
    gap: level && followed.limit.origin !== 'found' ? gapIn(run, followed, level) : null,
  }));
  const quotes = checked.flatMap(({ row: { text, acts, calls } }) => [
    text,
    ...(acts ?? []),
    ...calls.map(({ call }) => call),
  ]);
  learnSecrets(run, [...quotes, ...checked.map(({ gap }) => gap?.replace(placeOfRun(run), '') ?? null)]);
  return checked;
}
