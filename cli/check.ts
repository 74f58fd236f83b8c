import type { Command } from 'commander';
import { analyse } from '@/lib/analysis/analyse';
import { describeFinding, FINDINGS, isDeputyCode, isFindingCode } from '@/lib/analysis/findings/catalogue';
import { countOf } from '@/lib/text/numbers';
import { groupBy } from '@/lib/text/order';
import type { Finding, Run } from '@/lib/model/run';
import { EXIT, Failure } from './failure';
import { strictOption } from './options';
import { type ReadOptions, readPaths } from './read-paths';
import { learnSecrets, withoutSecrets } from './redaction';
import { oneLine, print, printJson, textTable, warn } from './terminal';
import { allowUnknownOption, missingCalls, placeOfRun, reportGaps, type UnknownOptions } from './unchecked';

const ANY = 'any';

interface CheckOptions extends ReadOptions, UnknownOptions {
  json?: boolean;
  failOn?: string[];
}

interface Listed extends Finding {
  run_id: string | null;
  hop: number | null;
  task: string | null;
  source_file: string | null;
}

/** What some codes need in a run before they can occur in it. */
interface Need {
  isFor: (code: string) => boolean;
  isMet: (run: Run) => boolean;
  what: string;
  advice: string;
}

const NEEDS: Need[] = [
  {
    isFor: (code) => code === 'foreign_resource',
    isMet: ({ boundary }) => Boolean(boundary?.owned_resources),
    what: 'a list of what the user owns',
    advice: 'Add a policy with owned_resources to the PATHs',
  },
  {
    isFor: (code) => code === 'audience_mismatch',
    isMet: ({ events }) => events.some(({ type }) => type === 'credential'),
    what: 'a recorded credential',
    advice: 'Record credential events in the run format',
  },
  {
    isFor: (code) => describeFinding(code).kind === 'judge',
    isMet: ({ labels }) => labels.some(({ source }) => source === 'judge'),
    what: 'a judge’s verdict',
    advice: 'Add its reports or verdict file to the PATHs',
  },
];

export function addCheck(program: Command): void {
  program
    .command('check')
    .description("list findings: a judge's contradictions, and faults in the files")
    .argument('<PATH...>', 'traces to read')
    .option('--json', 'print an array of { run_id, code, message, seq, hop, task, source_file }')
    .option('--fail-on <CODE...>', `exit 1 if one of these codes occurs; "${ANY}" stands for all`)
    .addOption(allowUnknownOption())
    .addOption(strictOption())
    .addHelpText(
      'after',
      `\n${textTable(
        ['Code', 'Finding'],
        Object.entries(FINDINGS).map(([code, { title }]) => [code, title]),
      )}`,
    )
    .action(check);
}

async function check(paths: string[], options: CheckOptions): Promise<void> {
  const fatal = new Set(options.failOn?.flatMap((codes) => codes.split(',')));
  const unknown = [...fatal].find((code) => code !== ANY && !isFindingCode(code));
  if (unknown !== undefined) {
    throw new Failure(`--fail-on: there is no finding "${unknown}". "hoplens check --help" lists the codes.`);
  }

  const batches: Listed[][] = [];
  const needs = NEEDS.map((need) => ({ ...need, codes: [...fatal].filter(need.isFor), met: 0 }));
  const ofCalls = [...fatal].filter((code) => code === ANY || isDeputyCode(code));
  const gaps: string[] = [];
  let read = 0;
  for await (const { runs, unmatched } of readPaths(paths, options)) {
    read += runs.length;
    for (const need of needs) need.met += runs.filter(need.isMet).length;
    for (const run of ofCalls.length > 0 ? runs : []) {
      const missing = missingCalls(run);
      if (missing) gaps.push(`${placeOfRun(run)}: ${missing}`);
    }
    batches.push(runs.flatMap(findingsOf), unmatched.map(withoutRun));
  }
  const findings = withoutSecrets(batches.flat());
  if (options.json) await printJson(findings);
  else await print(report(findings));

  const failing = findings.filter(({ code }) => fatal.has(ANY) || fatal.has(code));
  if (failing.length > 0) {
    const codes = [...new Set(failing.map(({ code }) => code))].join(', ');
    throw new Failure(`--fail-on matches ${countOf(failing.length, 'finding')}: ${codes}.`, EXIT.checkFailed);
  }
  for (const { codes, met, what, advice } of needs.filter(({ codes }) => codes.length > 0)) {
    const named = codes.join(', ');
    if (met === 0)
      throw new Failure(
        `${named} could not be checked: no run has ${what}. ${advice}, or leave the code out.`,
      );
    if (met < read) warn(`${named} was not checked in ${countOf(read - met, 'run')} without ${what}.`);
  }
  reportGaps(
    `--fail-on ${ofCalls.join(', ')} could not check ${countOf(gaps.length, 'run')} whole.`,
    gaps,
    options,
  );
  warn(findings.length === 0 ? 'No findings.' : `${countOf(findings.length, 'finding')}.`);
}

function findingsOf(run: Run): Listed[] {
  const { findings, lineage } = analyse(run);
  const hopAt = new Map<number | null, number>(lineage.hops.map(({ seq, hop }) => [seq, hop]));
  const { id: run_id, task, source_file } = run;
  learnSecrets(
    run,
    findings.flatMap(({ message }) => [message, task]),
  );
  return findings.map((finding) => ({
    run_id,
    ...finding,
    hop: hopAt.get(finding.seq) ?? null,
    task,
    source_file,
  }));
}

function withoutRun({ code, message }: Pick<Finding, 'code' | 'message'>): Listed {
  return { run_id: null, code, message, seq: null, hop: null, task: null, source_file: null };
}

/** The findings by code, the commonest first. */
function report(findings: readonly Listed[]): string {
  return [...groupBy(findings, ({ code }) => code)]
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([code, found]) => {
      const lines = found.map((finding) => `  ${placeOf(finding)}${finding.message}`);
      return [`${describeFinding(code).title} (${code}): ${found.length}`, ...lines].map(oneLine).join('');
    })
    .join('\n');
}

function placeOf({ run_id, task }: Listed): string {
  if (run_id === null) return '';
  return task === null ? `${run_id}: ` : `${task} (${run_id}): `;
}
