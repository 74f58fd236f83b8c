import { resolve } from 'node:path';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { Failure } from '@/cli/failure';
import { strictOption } from '@/cli/options';
import type { ReadOptions } from '@/cli/read-paths';

export interface JudgeOptions extends ReadOptions {
  model: string;
  baseUrl?: string;
  keyEnv?: string;
  out?: string;
  requests?: string;
  answers?: string[];
  prompt?: string;
  dryRun?: boolean;
  sample?: number;
  maxRequests?: number;
  maxChars: number;
  concurrency: number;
  timeout: number;
  schema: boolean;
  retryRejected?: boolean;
}

/** Not OPENAI_API_KEY, which is meant for one host, and would go to any that is named here. */
export const KEY_VARIABLE = 'HOPLENS_API_KEY';

export function addJudge(program: Command): void {
  program
    .command('judge')
    .description('ask your own model about limits, handoffs and approvals, and save its verdicts')
    .argument('<PATH...>', 'traces to read')
    .requiredOption('--model <NAME>', 'the model, as its server names it', parseName)
    .addOption(
      new Option(
        '--base-url <URL>',
        'an OpenAI-compatible endpoint, such as http://localhost:11434/v1',
      ).conflicts(['requests', 'answers']),
    )
    .option(
      '--key-env <NAME>',
      `the environment variable that holds the key (default: ${KEY_VARIABLE}, if set)`,
    )
    .option('--out <FILE>', 'the verdict file; what it already holds is not asked again', parseName)
    .option(
      '--requests <FILE>',
      'write the open questions as a batch file, and connect to nothing',
      parseName,
    )
    .option(
      '--answers <FILE>',
      'read a batch’s output into --out; may be repeated',
      (path, paths: string[] = []) => [...paths, path],
    )
    .option('--prompt <FILE>', 'a rubric of your own, which makes another judge', parseName)
    .option('--dry-run', 'count requests and tokens, and send and write nothing')
    .option('--sample <N>', 'judge only N runs, drawn at random', whole(1))
    .option('--max-requests <N>', 'send or write no more than N requests', whole(1))
    .option('--max-chars <N>', 'the most characters of a trace in one request', whole(4000), 40_000)
    .option('--concurrency <N>', 'requests at a time', whole(1, 256), 4)
    // Node's fetch gives up after 300 seconds by itself.
    .option('--timeout <SECONDS>', 'how long to wait for an answer', whole(1, 300), 180)
    .option('--no-schema', 'do not ask for structured output')
    .option('--retry-rejected', 'ask again where an answer gave no label')
    .addOption(strictOption())
    .action(async (paths: string[], options: JudgeOptions) => {
      checkUsage(options);
      // No other command needs the client or the patterns for secrets.
      await (await import('./judge')).judge(paths, options);
    });
}

function checkUsage({ baseUrl, out, requests, answers, dryRun }: JudgeOptions): void {
  if (baseUrl === undefined && !requests && !answers && !dryRun)
    throw new Failure(
      'Name an endpoint with --base-url, since there is no default, or use --requests or --dry-run.',
    );
  if ((baseUrl !== undefined || answers) && !out && !dryRun)
    throw new Failure('Name the verdict file with --out.');
  const files = [out, requests, ...new Set(answers)].flatMap((path) => (path ? resolve(path) : []));
  if (new Set(files).size < files.length)
    throw new Failure('--out, --requests and --answers each need a file of their own.');
  if (baseUrl === undefined) return;
  // The address is not repeated, in case it holds a key.
  const url = URL.parse(baseUrl);
  if (!url || !['http:', 'https:'].includes(url.protocol))
    throw new Failure('--base-url has to begin with http:// or https://.');
  if (url.username || url.password || url.search || url.hash)
    throw new Failure(`--base-url takes no password, query or fragment. A key goes in ${KEY_VARIABLE}.`);
}

function parseName(value: string): string {
  // As from a shell variable that is not set.
  if (!value.trim()) throw new InvalidArgumentError('It is empty.');
  return value;
}

function whole(least: number, most = Infinity): (value: string) => number {
  return (value) => {
    if (/^\d+$/.test(value) && Number(value) >= least && Number(value) <= most) return Number(value);
    throw new InvalidArgumentError(
      `Give a whole number ${most < Infinity ? `from ${least} to ${most}` : `of at least ${least}`}.`,
    );
  };
}
