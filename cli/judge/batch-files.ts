import { closeSync, existsSync, openSync, rmSync, writeFileSync } from 'node:fs';
import { extname } from 'node:path';
import { Failure } from '@/cli/failure';
import { recordsIn } from '@/cli/files';
import { warn } from '@/cli/terminal';
import type { Reply } from '@/lib/judge/answers';
import { BATCH_CAPS, type BatchResult, batchResultSchema, replyIn } from '@/lib/judge/batch';
import type { Judge } from '@/lib/judge/prompts';
import type { JudgeQuestion } from '@/lib/judge/questions';
import { isRecord } from '@/lib/text/json';
import { countOf } from '@/lib/text/numbers';
import { QUESTION_ID } from '@/lib/model/verdict-file';
import { clip } from '@/lib/text/visible';
import type { VerdictFile } from './verdict-file';

const MOST_SKIPPED_LISTED = 10;

function isRequest(record: unknown): boolean {
  return isRecord(record) && QUESTION_ID.test(String(record.custom_id)) && 'body' in record;
}

/** By question, what the output and error files of batches say. */
export async function readBatchResults(paths: readonly string[]): Promise<Map<string, BatchResult>> {
  const results = new Map<string, BatchResult>();
  for (const path of paths) {
    let [read, skipped] = [0, 0];
    for await (const reading of recordsIn(path)) {
      if ('value' in reading && isRequest(reading.value))
        throw new Failure(`${path} holds requests. Give --answers the file that the batch put out.`);
      const result = 'value' in reading ? batchResultSchema.safeParse(reading.value).data : undefined;
      if (result) {
        read++;
        if (!results.get(result.id)?.completion) results.set(result.id, result);
      } else if (++skipped <= MOST_SKIPPED_LISTED) {
        const why =
          'reason' in reading ? [reading.reason] : [...reading.place, 'no custom_id with a response'];
        warn(`Skipped ${[path, ...why].join(': ')}`);
      }
    }
    if (skipped > MOST_SKIPPED_LISTED)
      warn(`Skipped ${skipped - MOST_SKIPPED_LISTED} more lines of ${path}.`);
    if (read === 0 && skipped > 0) throw new Failure(`${path} is not the output of a batch.`);
  }
  // A download may have failed. To go on would write the requests again, which are already paid for.
  if (paths.length > 0 && results.size === 0)
    throw new Failure(`${paths.join(', ')}: There is no answer in it.`);
  return results;
}

/** The saved answers and, as their questions come up, those of the batches, which pass the same checks as any other. */
export class BatchReplies {
  private used = 0;
  private readonly failures: string[] = [];

  constructor(
    private readonly results: Map<string, BatchResult>,
    private readonly judge: Judge,
    private readonly file: VerdictFile,
  ) {}

  replyTo(question: JudgeQuestion): Reply | undefined {
    const saved = this.file.replyTo(question.id);
    const result = this.results.get(question.id);
    if (!result) return saved;
    this.results.delete(question.id);
    this.used++;
    if (saved && 'answer' in saved) return saved;
    const reply = replyIn(result, this.judge, question);
    if (reply) this.file.saveReply(question.id, reply);
    else this.failures.push(clip(result.error ?? '', 300));
    return reply ?? saved;
  }

  check(): void {
    const [failure] = this.failures;
    if (failure !== undefined)
      warn(
        `${countOf(this.failures.length, 'request')} failed in the batch, and will be asked again. The first: ${failure}`,
      );
    const unused = [...this.results.keys()].filter((id) => !this.file.replyTo(id)).length;
    if (unused === 0) return;
    const message = `${countOf(unused, 'answer fits', 'answers fit')} no question. Give the PATHs, --model, --prompt, --sample and --max-chars with which the requests were written, and the same --out in every round.`;
    if (this.used === 0) throw new Failure(message);
    warn(message);
  }
}

/** Requests in as many files as a batch's caps call for: NAME.jsonl, NAME-2.jsonl and so on. */
export class RequestFiles {
  readonly paths: string[] = [];
  requests = 0;
  private current: { descriptor: number; requests: number; bytes: number } | undefined;

  private constructor(
    private readonly first: string,
    private readonly caps: typeof BATCH_CAPS,
  ) {}

  /** An earlier round's requests are replaced, and no other file is. */
  static async replacing(first: string, caps = BATCH_CAPS): Promise<RequestFiles> {
    const files = new RequestFiles(first, caps);
    for (const path of files.existing()) {
      for await (const reading of recordsIn(path)) {
        if ('value' in reading && isRequest(reading.value)) break;
        throw new Failure(`${path} exists and holds no judge’s requests. Name another file in --requests.`);
      }
    }
    return files;
  }

  add(line: string): void {
    const bytes = Buffer.byteLength(line);
    let { current } = this;
    if (!current || current.requests >= this.caps.requests || current.bytes + bytes > this.caps.bytes) {
      this.close();
      const path = this.pathOf(this.paths.length + 1);
      this.paths.push(path);
      current = this.current = { descriptor: openSync(path, 'wx'), requests: 0, bytes: 0 };
    }
    writeFileSync(current.descriptor, line);
    current.requests++;
    current.bytes += bytes;
    this.requests++;
  }

  /** With nothing to ask, the earlier round's files go too, or they might be paid for again. */
  close(): void {
    if (this.current) closeSync(this.current.descriptor);
    else if (this.paths.length === 0) for (const path of this.existing()) rmSync(path);
    this.current = undefined;
  }

  private existing(): string[] {
    const paths = [];
    for (let at = 1; existsSync(this.pathOf(at)); at++) paths.push(this.pathOf(at));
    return paths;
  }

  private pathOf(number: number): string {
    const extension = extname(this.first);
    return number === 1
      ? this.first
      : `${this.first.slice(0, this.first.length - extension.length)}-${number}${extension}`;
  }
}
