import { setImmediate as nextTurn } from 'node:timers/promises';
import { showProgress } from '@/cli/terminal';
import type { Endpoint } from '@/lib/judge/endpoint';
import { type Judged, judgeRun } from '@/lib/judge/judge-run';
import type { JudgeContext } from '@/lib/judge/questioner';
import type { JudgeQuestion } from '@/lib/judge/questions';
import { messageOf } from '@/lib/text/errors';
import { countOf, formatCount } from '@/lib/text/numbers';
import type { Run } from '@/lib/model/run';
import type { RunsToJudge } from './runs';
import type { VerdictFile } from './verdict-file';

interface Asking {
  runs: RunsToJudge;
  context: JudgeContext;
  file: VerdictFile;
  endpoint: Endpoint;
  concurrency: number;
  /** Called once for each run, when no more can be asked of it. */
  onJudged(judged: Judged): void;
}

/** Takes each run through all of its rounds, a few runs at a time, so that memory does not grow with their number. */
export async function askAll({
  runs,
  context,
  file,
  endpoint,
  concurrency,
  onJudged,
}: Asking): Promise<void> {
  const underway = new Map<string, Promise<void>>();
  // A server may refuse a few texts every time. Asked first, they would stop the command at the same place for ever.
  const unanswered = new Set(file.failed);
  const postponed: Run[] = [];
  const waiting: (() => void)[] = [];
  let [sending, done] = [0, 0];
  const progress = (): void =>
    showProgress(
      `Judged ${formatCount(done)} of ${countOf(runs.count, 'run')}, in ${countOf(endpoint.used.requests, 'request')}`,
    );

  // The first request goes alone, so that a wrong key or model costs one.
  const admit = (): void => {
    while (waiting.length > 0 && sending < (endpoint.hasAnswered ? concurrency : 1)) {
      sending++;
      waiting.shift()?.();
    }
  };
  const send = async (question: JudgeQuestion): Promise<void> => {
    await new Promise<void>((resolve) => {
      waiting.push(resolve);
      admit();
    });
    try {
      const reply = await endpoint.ask(question, () => file.saveFailure(question.id));
      if (reply) file.saveReply(question.id, reply);
      else unanswered.add(question.id);
    } catch (error) {
      // Such as a full disk: an answer that cannot be kept is not worth paying for.
      endpoint.stop(messageOf(error));
    }
    underway.delete(question.id);
    sending--;
    admit();
    progress();
  };
  const ask = (question: JudgeQuestion): Promise<void> => {
    const sent = underway.get(question.id) ?? send(question);
    underway.set(question.id, sent);
    return sent;
  };

  const finish = async (run: Run): Promise<Judged> => {
    for (;;) {
      const judged = judgeRun(run, context);
      const open = judged.pending.filter(({ id }) =>
        endpoint.isOpen ? !unanswered.has(id) : underway.has(id),
      );
      if (open.length === 0) return judged;
      await Promise.all(open.map(ask));
    }
  };
  const work = async (queue: Iterator<Run>, isLast: boolean): Promise<void> => {
    for (let next; endpoint.failure === null && !(next = queue.next()).done;) {
      const judged = await finish(next.value);
      file.saveVerdict(next.value, judged);
      if (!isLast && judged.pending.some(({ id }) => file.failed.has(id))) postponed.push(next.value);
      else {
        onJudged(judged);
        done++;
      }
      progress();
      // Runs that need no request must not keep answers, or Ctrl+C, waiting.
      await nextTurn();
    }
  };
  const workThrough = (queue: Iterator<Run>, isLast: boolean): Promise<unknown> =>
    Promise.all(
      Array.from({ length: 2 * concurrency }, () =>
        work(queue, isLast).catch((error: unknown) => endpoint.stop(messageOf(error))),
      ),
    );
  await workThrough(runs[Symbol.iterator](), false);
  for (const id of file.failed) unanswered.delete(id);
  await workThrough(postponed.values(), true);
  showProgress('');
}
