import { Console } from 'node:console';
import { existsSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { type Command, Option } from 'commander';
import { type Matrix, type MatrixResult, runMatrix } from '@/lib/matrix';
import { CONTROLS, parseControls } from '@/lib/demo/northstar/controls';
import { messageOf } from '@/lib/text/errors';
import { EXIT, Failure } from './failure';
import { matrixReport } from './matrix-report';
import { withoutSecrets } from './redaction';
import { print, printJson } from './terminal';

interface MatrixOptions {
  controls: string;
  bindAtSignIn?: boolean;
  target?: string;
  json?: boolean;
  runs?: boolean;
}

export function addMatrix(program: Command): void {
  program
    .command('matrix')
    .description('run the permission matrix on Northstar, a simulated shop, or on your own chain')
    .option('--controls <LIST>', 'all, none, or names separated by commas', 'all')
    .option('--bind-at-sign-in', "trust a customer's own account and orders from the start")
    .addOption(
      new Option('--target <FILE>', 'run an ES module whose default export is a matrix').conflicts([
        'controls',
        'bindAtSignIn',
      ]),
    )
    .option('--json', 'print { cells, faults, counts, passed }')
    .addOption(
      new Option('--runs', "print the cells' runs as Hoplens JSON Lines, and check nothing").conflicts([
        'target',
        'json',
      ]),
    )
    .addHelpText('after', `\nControls: ${CONTROLS.join(', ')}.`)
    .action(async (options: MatrixOptions) => {
      if (options.runs) return printRuns(options);
      const result = await (options.target === undefined ? runNorthstar(options) : runTarget(options.target));
      // What a chain threw may quote its credentials.
      for (const row of [...result.cells, ...result.faults])
        if (row.verdict === 'error') row.outcome = withoutSecrets(row.outcome);
      const subject = options.target ?? `Northstar (simulated), controls: ${options.controls}`;
      process.exitCode = result.passed ? EXIT.done : EXIT.checkFailed;
      await (options.json ? printJson(result) : print(matrixReport(subject, result)));
    });
}

async function runNorthstar({ controls, bindAtSignIn }: MatrixOptions): Promise<MatrixResult> {
  const { northstarMatrix } = await import('@/lib/demo/northstar/matrix');
  return runMatrix<Matrix['axes']>(northstarMatrix({ controls: parseControls(controls), bindAtSignIn }));
}

async function printRuns({ controls, bindAtSignIn }: MatrixOptions): Promise<void> {
  const { runsOfMatrix } = await import('@/lib/demo/northstar/matrix');
  const runs = await runsOfMatrix({ controls: parseControls(controls), bindAtSignIn });
  for (const run of runs) await printJson(run);
}

async function runTarget(file: string): Promise<MatrixResult> {
  if (!existsSync(file)) throw new Failure(`${file}: no such file.`);
  // What the target logs must stay out of the result.
  globalThis.console = new Console(process.stderr);
  try {
    const target = (await import(pathToFileURL(file).href)) as { default?: Matrix };
    if (target.default === undefined) throw new Error('It has no default export.');
    return await runMatrix(target.default);
  } catch (error) {
    throw new Failure(`${file} is not a usable matrix. ${messageOf(error)}`);
  } finally {
    exitOnceWritten();
  }
}

/** A target may leave a server or a connection pool open, which would keep the process alive. */
function exitOnceWritten(): void {
  setImmediate(() => process.stdout.write('', () => process.stderr.write('', () => process.exit())));
}
