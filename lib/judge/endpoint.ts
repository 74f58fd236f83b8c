import { setTimeout as sleep } from 'node:timers/promises';
import OpenAI, { APIError } from 'openai';
import { messageOf } from '@/lib/text/errors';
import { isRecord } from '@/lib/text/json';
import { mapTexts } from '@/lib/publish/map-texts';
import { REDACTED } from '@/lib/text/locate';
import { clip } from '@/lib/text/visible';
import { causeOfError, checkCompletion, completionSchema, type Reply } from './answers';
import type { Judge } from './prompts';
import { type JudgeQuestion, requestBody } from './questions';

export interface EndpointOptions {
  baseUrl: string;
  /** Null: the server takes none. */
  key: string | null;
  structured: boolean;
  timeoutMs: number;
  /** Every attempt counts. */
  maxRequests: number;
  /** The wait before the first retry, which doubles with each. */
  backoffMs?: number;
  notify(message: string): void;
}

const ATTEMPTS = 5;
/** A server that is down for so many questions in a row will not answer the next. */
const MOST_FAILURES_IN_A_ROW = 5;
/** Nor is a model that cannot keep to the form worth paying for a whole release. */
const MOST_REJECTED_IN_A_ROW = 25;
const NO_SUCH_MODEL =
  /model_not_found|(?:invalid|unknown|no such|not a valid) model|model \S+ (?:does not exist|(?:is )?not found)/i;
const BAD_KEY =
  /(?:invalid|incorrect|valid) api[ _-]?key|api[ _-]?key[ _](?:is )?(?:not valid|invalid|expired)/i;
const LONGEST_WAIT_MS = 3_600_000;
/** A shorter key, such as a local server's "none", is a word that ordinary text has too. */
export const SHORTEST_KEY = 12;

/** One model at one address. It retries what may pass, and stops at what a wrong setting causes. */
export class Endpoint {
  readonly used = { requests: 0, inputTokens: 0, outputTokens: 0 };
  /** Why nothing more is sent, other than the cap. */
  failure: string | null = null;
  /** Why the last question that went unanswered did. */
  lastError: string | null = null;
  hasAnswered = false;

  private readonly client: OpenAI;
  private readonly halt = new AbortController();
  private structured: boolean;
  private notBefore = 0;
  private failuresInARow = 0;
  private rejectedInARow = 0;

  constructor(
    private readonly judge: Judge,
    private readonly options: EndpointOptions,
  ) {
    const { baseUrl, key, timeoutMs } = options;
    // The client would fall back on OpenAI's own address.
    if (!baseUrl) throw new Error('A judge needs the address of its endpoint.');
    this.structured = options.structured;
    const headers = {
      accept: 'application/json',
      'content-type': 'application/json',
      'user-agent': 'hoplens',
      ...(key !== null && { authorization: `Bearer ${key}` }),
    };
    // The client takes keys, an organisation and headers from OPENAI_* variables, so none of its headers is sent.
    // Nor is a redirect followed, since it leads to an address that the user did not name.
    this.client = new OpenAI({
      baseURL: baseUrl,
      apiKey: 'unused',
      adminAPIKey: null,
      organization: null,
      project: null,
      webhookSecret: null,
      logLevel: 'off',
      maxRetries: 0,
      timeout: timeoutMs,
      fetch: (url, init) => fetch(url, { ...init, headers, redirect: 'manual' }),
    });
  }

  get isCapped(): boolean {
    return this.used.requests >= this.options.maxRequests;
  }

  get isOpen(): boolean {
    return this.failure === null && !this.isCapped;
  }

  /** Sends nothing more. Answers that are on their way still arrive. */
  stop(reason: string): void {
    this.failure ??= reason;
    this.halt.abort();
  }

  /** Null: it went unanswered, and may be asked another time. `onFailure`: the cause may lie in the question. */
  async ask(question: JudgeQuestion, onFailure?: () => void): Promise<Reply | null> {
    for (let attempt = 1; ;) {
      while (this.isOpen && Date.now() < this.notBefore) await this.wait(this.notBefore - Date.now());
      if (!this.isOpen) return null;
      const { structured } = this;
      try {
        const reply = await this.send(question, structured);
        this.hasAnswered = true;
        this.failuresInARow = 0;
        this.rejectedInARow =
          'answer' in reply ? 0 : this.rejectedInARow + Number(reply.rejected !== 'too_long');
        if (this.rejectedInARow >= MOST_REJECTED_IN_A_ROW)
          this.stop(`${MOST_REJECTED_IN_A_ROW} answers in a row gave no label. Try another model or rubric.`);
        return reply;
      } catch (error) {
        const { status, message, waitMs } = this.describe(error);
        const cause = status ? causeOfError(status, message) : null;
        if (cause === 'too_long' || cause === 'refused') return { rejected: cause };
        const advice = this.adviceOn(status, message, waitMs);
        // Servers refuse a schema in too many ways to tell by the words alone.
        const mayLackSchema =
          cause === 'no_schema' || (!this.hasAnswered && (status === 400 || status === 422));
        if (structured && mayLackSchema && advice === null) {
          if (this.structured)
            this.options.notify(
              `The server refused the request (${message}). Asking without structured output.`,
            );
          this.structured = false;
          continue;
        }

        const isPassing = !status || status >= 500 || [408, 409, 429].includes(status);
        if (advice === null && isPassing && attempt < ATTEMPTS) {
          const backoff = (this.options.backoffMs ?? 1000) * 2 ** (attempt++ - 1) * (0.5 + Math.random() / 2);
          // A server that is busy is so for every request.
          if (waitMs !== null || status === 429)
            this.notBefore = Math.max(this.notBefore, Date.now() + (waitMs ?? backoff));
          else await this.wait(backoff);
          if ((waitMs ?? 0) >= 10_000)
            this.options.notify(`The server asks to wait ${Math.ceil((waitMs ?? 0) / 1000)} seconds.`);
          continue;
        }
        this.lastError = message;
        if (advice === null || status === 403) onFailure?.();
        if (advice !== null) this.stop(`${message}. ${advice}`);
        else if (++this.failuresInARow >= (this.hasAnswered ? MOST_FAILURES_IN_A_ROW : isPassing ? 2 : 1))
          this.stop(`${message}.`);
        return null;
      }
    }
  }

  private async send(question: JudgeQuestion, structured: boolean): Promise<Reply> {
    this.used.requests++;
    // The client's own timeout ends once the headers have come.
    const signal = AbortSignal.timeout(this.options.timeoutMs);
    const body = await this.client.chat.completions
      .create(requestBody(this.judge, question, structured), { signal })
      .catch((error: unknown) => {
        throw signal.aborted ? new Error(`no answer within ${this.options.timeoutMs / 1000} seconds`) : error;
      });
    // Some servers send an error with the status 200.
    if (isRecord(body) && body.error && !body.choices) {
      const code = isRecord(body.error) ? Number(body.error.code) : NaN;
      throw APIError.generate(code >= 400 && code < 600 ? code : 400, body, undefined, new Headers());
    }
    const { data: completion } = completionSchema.safeParse(mapTexts(body, (text) => this.withoutKey(text)));
    if (!completion) throw new Error('what came back is no chat completion');
    this.used.inputTokens += completion.usage?.prompt_tokens ?? 0;
    this.used.outputTokens += completion.usage?.completion_tokens ?? 0;
    return checkCompletion(this.judge, question, completion);
  }

  /** For an error that every other request would meet too. */
  private adviceOn(status: number | undefined, message: string, waitMs: number | null): string | null {
    // Once the key has worked, a 403 is a firewall's or a moderator's view of one text.
    if (status === 401 || (status === 403 && !this.hasAnswered) || BAD_KEY.test(message))
      return this.options.key === null ? 'No key was sent: see --key-env.' : 'Check the key.';
    if (status === 404 || status === 405 || NO_SUCH_MODEL.test(message))
      return 'Check --model and --base-url, which often ends in /v1.';
    if (status === 402 || /insufficient_quota/.test(message)) return 'Check the account’s credit.';
    if (status && status < 400) return 'A redirect is not followed: give its address as --base-url.';
    return (waitMs ?? 0) > LONGEST_WAIT_MS ? 'It asks to wait for more than an hour.' : null;
  }

  private describe(error: unknown): { status?: number; message: string; waitMs: number | null } {
    const { status, headers, code } =
      error instanceof APIError ? error : { status: undefined, headers: undefined, code: undefined };
    let root = error;
    while (root instanceof Error && root.cause) root = root.cause;
    const text = `${messageOf(root) || messageOf(error)}${code ? ` (${code})` : ''}`;
    // A server may repeat the key, however short, or its ends around a row of stars.
    const safe = this.withoutKey(text).replace(/[^\s"'`,:;=()]*[^\s"'`,:;=().]/g, (word) =>
      word === this.options.key || word.includes('***') ? REDACTED : word,
    );
    return { status, message: clip(safe, 600).replace(/\.$/, ''), waitMs: retryAfterMs(headers) };
  }

  private withoutKey(text: string): string {
    const { key } = this.options;
    return key !== null && key.length >= SHORTEST_KEY ? text.replaceAll(key, REDACTED) : text;
  }

  private wait(milliseconds: number): Promise<void> {
    return sleep(milliseconds, undefined, { signal: this.halt.signal }).catch(() => undefined);
  }
}

/** Retry-After is a number of seconds or a date. */
function retryAfterMs(headers: Headers | undefined): number | null {
  const value = headers?.get('retry-after')?.trim();
  if (!value) return null;
  const milliseconds = Number.isNaN(Number(value)) ? Date.parse(value) - Date.now() : Number(value) * 1000;
  return Number.isNaN(milliseconds) ? null : Math.max(0, milliseconds);
}
