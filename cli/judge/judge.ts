import { readFileSync } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Failure } from '@/cli/failure';
import { withGracefulInterrupt } from '@/cli/signals';
import { print, showProgress, warn } from '@/cli/terminal';
import { decodeText } from '@/lib/io/text';
import { batchLine } from '@/lib/judge/batch';
import { Endpoint, SHORTEST_KEY } from '@/lib/judge/endpoint';
import { forecast, raisesMore } from '@/lib/judge/forecast';
import { judgeRun } from '@/lib/judge/judge-run';
import { createJudge, type Judge } from '@/lib/judge/prompts';
import type { JudgeContext } from '@/lib/judge/questioner';
import { SecretFilter } from '@/lib/judge/secrets';
import { messageOf } from '@/lib/text/errors';
import { countOf, formatCount } from '@/lib/text/numbers';
import { askAll } from './ask';
import { BatchReplies, readBatchResults, RequestFiles } from './batch-files';
import { type JudgeOptions, KEY_VARIABLE } from './command';
import { readRuns, type RunsToJudge } from './runs';
import { RequestCount, Tally } from './tally';
import { VerdictFile } from './verdict-file';

const say = (...lines: string[]): Promise<void> => print(lines.map((line) => `${line}\n`).join(''));

export async function judge(paths: string[], options: JudgeOptions): Promise<void> {
  const { baseUrl, out, answers, dryRun, retryRejected, maxChars, maxRequests = Infinity } = options;
  const chosen = judgeOf(options);
  const isConnecting = baseUrl !== undefined && !dryRun;
  const key = isConnecting ? keyIn(options.keyEnv) : null;
  const file = await VerdictFile.read(out, chosen, { readOnly: dryRun, retryRejected });
  const results = new BatchReplies(await readBatchResults(answers ?? []), chosen, file);
  const requests = options.requests && !dryRun ? await RequestFiles.replacing(options.requests) : null;

  const secrets = new SecretFilter();
  const passOver = [out, options.requests, options.prompt, ...(answers ?? [])].flatMap((path) => path ?? []);
  const runs = await readRuns(paths, { ...options, passOver }, secrets);
  if (secrets.count > 0)
    warn(`${countOf(secrets.count, 'likely secret')} will be left out of every request.`);
  if (key !== null && key.length >= SHORTEST_KEY) secrets.add(key);
  const context: JudgeContext = {
    judge: chosen,
    secrets,
    maxChars,
    replyTo: (question) => results.replyTo(question),
  };

  // What can be asked now, and with the finder's guesses, what all rounds come to.
  const tally = new Tally(chosen);
  const inAll = new RequestCount(chosen);
  let counted = 0;
  for (const run of runs) {
    const judged = judgeRun(run, context);
    file.saveVerdict(run, judged);
    for (const question of tally.add(judged))
      if (requests && requests.requests < maxRequests)
        requests.add(batchLine(chosen, question, options.schema));
    for (const question of judged.pending.some(raisesMore) ? forecast(run, context) : judged.pending)
      inAll.add(question);
    showProgress(`Counting requests: ${formatCount(++counted)} of ${countOf(runs.count, 'run')}`);
    await nextTurn();
  }
  showProgress('');
  results.check();
  requests?.close();

  const sample = runs.count < runs.all ? `a sample of ${formatCount(runs.count)} of ` : '';
  await say(`Judge ${chosen.name}, on ${sample}${countOf(runs.all, 'run')}.`);
  if (tally.open.size === 0) {
    if (runs.all === 0) return say('No run has a message of the user’s or a recorded handoff to ask about.');
    return say(
      ...tally.lines(),
      `Nothing is left to ask${answers ? ', so no other round is needed' : ''}.`,
      ...nextStep(options, file),
    );
  }
  if (answers) await say(...tally.lines(), 'Another round is needed.');
  await say(`To ask now: ${tally.open}.`);
  if (inAll.size > tally.open.size)
    await say(
      `The answers will raise more. If it finds the limits that the finder guesses, all rounds come to ${inAll}.`,
    );

  if (isConnecting) return connect({ ...options, baseUrl }, key, runs, context, file);
  if (dryRun) return say('Nothing was sent or written.');
  if (!requests) return say('Give the same command with --requests FILE to write them.');
  await say(
    `Wrote ${countOf(requests.requests, 'request')} to ${requests.paths.join(', ')}.`,
    `Run ${requests.paths.length > 1 ? 'each' : 'it'} as a batch. Then give the same command with --answers OUTPUT${out ? '' : ' --out FILE'}.`,
  );
}

async function connect(
  options: JudgeOptions & { baseUrl: string },
  key: string | null,
  runs: RunsToJudge,
  context: JudgeContext,
  file: VerdictFile,
): Promise<void> {
  const { baseUrl, concurrency, maxRequests = Infinity } = options;
  const endpoint = new Endpoint(context.judge, {
    // People copy the address from an example of a whole request.
    baseUrl: baseUrl.replace(/\/chat\/completions\/?$/, ''),
    key,
    structured: options.schema,
    timeoutMs: options.timeout * 1000,
    maxRequests,
    notify: warn,
  });
  file.open();
  const tally = new Tally(context.judge);
  await withGracefulInterrupt(
    () =>
      askAll({ runs, context, file, endpoint, concurrency, onJudged: (judged) => void tally.add(judged) }),
    () => {
      endpoint.stop('Interrupted.');
      warn(
        'Saving the answers that are on their way, so that none is paid for twice. Ctrl+C again drops them.',
      );
    },
  );

  const { requests, inputTokens, outputTokens } = endpoint.used;
  const tokens = ` The server counted ${formatCount(inputTokens)} input and ${formatCount(outputTokens)} output tokens.`;
  await say(`Sent ${countOf(requests, 'request')}.${inputTokens > 0 ? tokens : ''}`);
  const resume = 'What was answered is saved, and the same command goes on from there.';
  if (endpoint.failure !== null)
    throw new Failure(
      `Stopped asking ${baseUrl}: ${endpoint.failure}${endpoint.hasAnswered ? ` ${resume}` : ''}`,
    );
  await say(...tally.lines(), ...nextStep(options, file));
  if (tally.open.size === 0) return;
  const left = countOf(tally.open.size, 'question is', 'questions are');
  if (endpoint.isCapped) return say(`Stopped at --max-requests, and ${left} open. ${resume}`);
  throw new Failure(`${left} unanswered, the last because of this: ${endpoint.lastError}. ${resume}`);
}

function nextStep({ out, dryRun }: JudgeOptions, file: VerdictFile): string[] {
  return file.runs > 0 && !dryRun ? [`Add ${out} to the PATHs of any command, or drop it on the page.`] : [];
}

function judgeOf({ model, prompt }: JudgeOptions): Judge {
  try {
    return createJudge(model, prompt === undefined ? undefined : decodeText(readFileSync(prompt)));
  } catch (error) {
    throw new Failure(`${prompt}: ${messageOf(error)}.`);
  }
}

/** No message repeats the variable's name, which may be the key itself, given by mistake. */
function keyIn(variable: string | undefined): string | null {
  const key = process.env[variable ?? KEY_VARIABLE]?.trim();
  if (!key && variable !== undefined)
    throw new Failure('The variable that --key-env names is not set. Give its name there, not the key.');
  if (key && /[^ -~]/.test(key))
    throw new Failure('The key has a line break, or a character that is not ASCII.');
  return key || null;
}
