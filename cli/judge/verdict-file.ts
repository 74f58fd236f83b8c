import { closeSync, existsSync, fstatSync, ftruncateSync, openSync, readSync, writeFileSync } from 'node:fs';
import { Failure } from '@/cli/failure';
import { recordsIn } from '@/cli/files';
import { warn } from '@/cli/terminal';
import { invalid, tooNew } from '@/lib/formats/causes';
import type { Reply } from '@/lib/judge/answers';
import type { Judged } from '@/lib/judge/judge-run';
import type { Judge } from '@/lib/judge/prompts';
import { ANSWER_SCHEMAS } from '@/lib/judge/questions';
import { canonicalJson, isRecord } from '@/lib/text/json';
import { fingerprintOf } from '@/lib/model/fingerprint';
import { digest } from '@/lib/model/id';
import type { Run } from '@/lib/model/run';
import {
  type RunVerdict,
  runVerdictSchema,
  savedAnswerSchema,
  sizeOf,
  type Topic,
  VERDICT_FORMAT_VERSION,
} from '@/lib/model/verdict-file';

const OPENING = '{"hoplens_verdict":';
const NEWLINE = 0x0a;

/** One judge's part of a verdict file. The file is only ever added to, a whole line at a time, so a kill loses nothing that had arrived. */
export class VerdictFile {
  /** As JSON, which takes less room than objects do. */
  private readonly replies = new Map<string, string>();
  private readonly verdicts = new Map<string, { content: string; size: number; time: number }>();
  /** The questions whose requests had failed before this command began. */
  readonly failed = new Set<string>();
  private descriptor: number | undefined;
  private isTorn = false;

  /** Without a path, nothing is kept beyond this command. */
  private constructor(
    private readonly judge: Judge,
    private readonly path: string | undefined,
  ) {}

  static async read(
    path: string | undefined,
    judge: Judge,
    { readOnly = false, retryRejected = false },
  ): Promise<VerdictFile> {
    const file = new VerdictFile(judge, readOnly ? undefined : path);
    if (path === undefined || !existsSync(path)) return file;
    let isKnown = false;
    const foreign = new Failure(
      `${path} is not a verdict file, so nothing is added to it. Name another in --out.`,
    );
    for await (const reading of recordsIn(path)) {
      if ('reason' in reading) {
        if (reading.isUnfinished) file.isTorn = true;
        else if (isKnown) warn(`Skipped ${path}: ${reading.reason}`);
        else throw foreign;
        continue;
      }
      const { value: record, place } = reading;
      if (!isRecord(record) || !('hoplens_verdict' in record)) throw foreign;
      isKnown = true;
      const [problem] = tooNew(path, 'verdict', record.hoplens_verdict, VERDICT_FORMAT_VERSION);
      if (problem) throw new Failure(`${path}: ${problem.reason}.`);
      const reason = record.judge === judge.name && file.take(record, retryRejected);
      if (reason) warn(`Skipped ${[path, ...place, reason].join(': ')}`);
    }
    if (!file.canBeAddedTo(path, isKnown)) throw foreign;
    return file;
  }

  /** Returns what is wrong with the record, if anything is. */
  private take(record: Record<string, unknown>, retryRejected: boolean): string | null {
    if (!('question' in record)) {
      const { data, error } = runVerdictSchema.safeParse(record);
      if (data) this.note(data);
      return error ? invalid('', 'verdict', error).reason : null;
    }
    const saved = savedAnswerSchema.safeParse(record);
    if (saved.error) return invalid('', 'answer', saved.error).reason;
    const { question, rejected, failed } = saved.data;
    if (failed) {
      this.failed.add(question);
      return null;
    }
    if (rejected) {
      if (!retryRejected) this.replies.set(question, JSON.stringify({ rejected }));
      return null;
    }
    const { data: answer, error } = ANSWER_SCHEMAS[question.split('-')[0] as Topic].safeParse(record.answer);
    if (answer) this.replies.set(question, JSON.stringify({ answer }));
    return error ? invalid('', 'answer', error).reason : null;
  }

  /** Lines can be added only to JSON Lines in UTF-8. A file with no whole record has to be our own first line, cut short. */
  private canBeAddedTo(path: string, isKnown: boolean): boolean {
    const descriptor = openSync(path, 'r');
    const bytes = Buffer.alloc(OPENING.length + 3);
    const start = bytes
      .toString('utf8', 0, readSync(descriptor, bytes))
      .replace(/^\uFEFF/, '')
      .trimStart();
    closeSync(descriptor);
    return isKnown ? start.startsWith('{"') : OPENING.startsWith(start.slice(0, OPENING.length));
  }

  get runs(): number {
    return this.verdicts.size;
  }

  replyTo(id: string): Reply | undefined {
    const saved = this.replies.get(id);
    return saved === undefined ? undefined : (JSON.parse(saved) as Reply);
  }

  saveReply(id: string, reply: Reply): void {
    const json = JSON.stringify(reply);
    if (this.replies.get(id) === json) return;
    this.append({ question: id, ...reply });
    this.replies.set(id, json);
  }

  saveFailure(id: string): void {
    if (!this.failed.has(id)) this.append({ question: id, failed: true });
  }

  /** Writes a run's verdict if it is news. One that still waits for answers never displaces a fuller one. */
  saveVerdict(run: Run, { judgement, pending }: Judged): void {
    if (!judgement) return;
    const { name: judge, model, prompt } = this.judge;
    const earlier = this.verdicts.get(run.id);
    const verdict: RunVerdict = {
      hoplens_verdict: VERDICT_FORMAT_VERSION,
      judge,
      model,
      prompt,
      // Later than the one that it replaces, whatever the clock says.
      time: new Date(Math.max(Date.now(), (earlier?.time ?? 0) + 1)).toISOString(),
      run_id: run.id,
      fingerprint: fingerprintOf(run),
      ...judgement,
    };
    if (earlier?.content === contentOf(verdict)) return;
    if (pending.length > 0 && sizeOf(judgement) < (earlier?.size ?? 0)) return;
    this.append(verdict);
    this.note(verdict);
  }

  private note(verdict: RunVerdict): void {
    const time = Date.parse(verdict.time);
    if (time >= (this.verdicts.get(verdict.run_id)?.time ?? 0))
      this.verdicts.set(verdict.run_id, { content: contentOf(verdict), size: sizeOf(verdict), time });
  }

  /** Fails now, before anything is paid for, if the file cannot be written. */
  open(): void {
    if (this.path === undefined || this.descriptor !== undefined) return;
    const descriptor = (this.descriptor = openSync(this.path, 'a+'));
    const { size } = fstatSync(descriptor);
    const byte = Buffer.alloc(1);
    const endsLine = (end: number): boolean =>
      end === 0 || (readSync(descriptor, byte, 0, 1, end - 1) === 1 && byte[0] === NEWLINE);
    if (endsLine(size)) return;
    if (!this.isTorn) return writeFileSync(descriptor, '\n');
    let end = size;
    while (!endsLine(end)) end--;
    ftruncateSync(descriptor, end);
  }

  private append(record: object): void {
    this.open();
    const line = JSON.stringify({
      hoplens_verdict: VERDICT_FORMAT_VERSION,
      judge: this.judge.name,
      ...record,
    });
    if (this.descriptor !== undefined) writeFileSync(this.descriptor, `${line}\n`);
  }
}

function contentOf({ time, ...content }: RunVerdict): string {
  return digest(canonicalJson(JSON.parse(JSON.stringify(content))), 16);
}
