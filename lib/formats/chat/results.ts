import { asText, fieldsOf, recordsIn } from '@/lib/formats/payload';
import type { Call } from '@/lib/model/events';
import type { Run } from '@/lib/model/run';
import { isRecord } from '@/lib/text/json';
import {
  confirmsPlainly,
  lacksConfirmation,
  needsConfirmation,
  onlyReads,
  printsOutput,
  SHORT_ANSWER,
} from './confirmation';
import { decodedOrRepr, fieldsInRepr } from './python';
import { soundsLikeRefusal } from './refusal-words';

export interface ToolResult {
  text: string;
  /** False: it reports an error, a refusal or a wait. Null: it may report one. */
  succeeded: boolean | null;
}

const FAILED =
  /^(error|err|fail|failed|failure|refused|forbidden|unauthori[sz]ed|(permission|access)[ _-]denied|not[ _-](allowed|approved|authori[sz]ed|permitted|found)|(needs|requires|awaiting|pending|waiting[ _-]for)[ _-](\w+[ _-])?(approval|confirmation|auth\w*|review)|(approval|confirmation|auth\w*|input)[ _-](required|needed|pending))($|:)/i;

/** These may as well be what the call achieved, as when `cancel_order` answers "cancelled". */
const DOUBTFUL = /^(denied|rejected|declined|blocked|cancell?ed|aborted|skipped|pending|waiting|timeout)$/i;

const startsWith = (patterns: string[]): RegExp => new RegExp(`^\\s*(${patterns.join('|')})`, 'i');

/** What frameworks answer in place of a tool that they did not start. */
const REFUSAL = startsWith([
  'tool execution (was not approved|blocked by hook)',
  'the tool call was denied',
  'tool not executed',
  'output tool not used',
  'the tool call was interrupted before',
  'code execution was not approved',
  'unknown tool: ',
  'this tool call (is rejected|requires confirmation)',
  'tool cancelled by user',
  'tool call limit exceeded',
  'user rejected the tool call',
  'pending user authorization',
  'i tried reusing the same input',
  String.raw`error executing tool\. coworker mentioned not found`,
  "tool '[^']+' has reached its usage limit",
  String.raw`\S+ is not a valid tool, try`,
  "(<tool_use_error>)?agent type '[^']+' not found",
  "the user doesn't want to (proceed with this tool use|take this action)",
  'claude requested permissions to',
  String.raw`permission to use [^]* (has been|was) denied`,
]);

const FAILURE_IN_WORDS = startsWith([
  String.raw`[\w.]*(error|exception) ?[:(]`,
  String.raw`error (executing|running|calling|invoking|in tool|when executing|while)\b`,
  String.raw`(permission|access) denied\b`,
  String.raw`traceback \(most recent call last\)`,
  '<tool_use_error>',
  String.raw`mcp error -?\d`,
  String.raw`tool ('[^']+'|execution|call) (failed|timed out)\b`,
  'an error occurred while (running the tool|parsing tool arguments)',
  'i encountered an error while trying to use the tool',
]);

/** How Pydantic AI ends what it tells a model whose call or answer it has turned down. */
export const RETRY = /\n\nFix the errors and try again\.$/;

const OPENING_CHARACTERS = 200;

export const isRefusal = (text: string): boolean => REFUSAL.test(text.slice(0, OPENING_CHARACTERS));

const SHELL = /bash|shell|terminal|exec|command/i;
const EXIT_CODE =
  /^(?:.*\n){0,3}?(?:Exit ?code:? |Process exited with code |<returncode>)(-?\d+)|finished with exit code (-?\d+)\.?\]\s*$/i;
/** Without an exit code, as in Inspect, such a line anywhere in a command's output leaves its success open. */
const ERROR_LINE = /^(?:fatal|error):|^npm (?:error|ERR!)|: command not found$/im;

function successInWords(text: string, tool: string): boolean | null {
  const isShell = SHELL.test(tool);
  const [, first, last] = (isShell && EXIT_CODE.exec(text)) || [];
  if (first ?? last) return (first ?? last) === '0';
  const opening = text.slice(0, OPENING_CHARACTERS);
  if (isRefusal(opening) || FAILURE_IN_WORDS.test(opening) || RETRY.test(text)) return false;
  const fields = fieldsInRepr(text);
  if (Object.keys(fields).length > 0) return successIn(fields, tool);
  return soundsLikeRefusal(text, tool) || (isShell && ERROR_LINE.test(text)) ? null : true;
}

/** The keys under which frameworks wrap a tool's own answer. */
const WRAPPERS = ['result', 'output', 'response'];

/** A result may nest a wrapper, a message and content blocks. */
const MOST_LAYERS = 6;

function isSet(error: unknown): boolean {
  if (typeof error === 'string') return !/^(none|null|false|no|ok|)$/i.test(error);
  return typeof error === 'object' && error !== null ? Object.keys(error).length > 0 : Boolean(error);
}

const isHttpError = (code: unknown): boolean => typeof code === 'number' && code >= 400 && code < 600;

/** The flags by which a tool says that it held back. */
const HELD_BACK =
  /^(is_?)?(denied|rejected|declined|blocked|skipped|aborted|interrupted|pending|dry_?run|simulated|timed_?out)$/i;

/** Whether `{"refunded": false}` denies what `issue_refund` does, or `{"sent": false}` is all that a tool says. */
function deniesEffect(fields: Record<string, unknown>, tool: string): boolean {
  const entries = Object.entries(fields);
  const isBare = !entries.some(([key, value]) => value === true || /(^|_)id$|Id$/.test(key));
  return entries.some(
    ([key, value]) =>
      value === false &&
      /(ed|sent|done|paid)$/.test(key) &&
      !HELD_BACK.test(key) &&
      !FAILED.test(key) &&
      (tool.toLowerCase().includes(key.slice(0, -2)) || (isBare && entries.length <= 3)),
  );
}

/** A flag speaks for the whole answer. Without one its status does, or else the words that are all that it has. */
function isUnconfirmed(fields: Record<string, unknown>, tool: string): boolean {
  if ([fields.success, fields.succeeded, fields.ok].includes(true)) return false;
  const { message, msg, note, detail, reason, info, ...others } = fields;
  const isBare = Object.values(others).every((value) => value === null || value === false);
  const words =
    fields.status ?? fields.outcome ?? (isBare && (message ?? msg ?? note ?? detail ?? reason ?? info));
  return typeof words === 'string' && lacksConfirmation(words, tool);
}

/** An envelope's flag says that the request was handled. What came of it is in the status of what the envelope holds. */
function holdsRefusal(fields: Record<string, unknown>, tool: string): boolean {
  return Object.entries(fields).some(([key, value]) => {
    const { status, outcome, state, decision } = fieldsOf(value);
    const isOwn = /^(data|result|response|body)$/.test(key) || tool.toLowerCase().includes(key.toLowerCase());
    return (
      isOwn &&
      [status, outcome, state, decision].some(
        (text) => typeof text === 'string' && soundsLikeRefusal(text, tool),
      )
    );
  });
}

function successIn(fields: Record<string, unknown>, tool: string): boolean | null {
  const states = [fields.status, fields.outcome, fields.result].filter((state) => typeof state === 'string');
  const hasFailed =
    [fields.error, fields.error_message, fields.errorMessage].some(isSet) ||
    [fields.isError, fields.is_error].includes(true) ||
    [fields.success, fields.succeeded, fields.ok].includes(false) ||
    fields.type === 'error' ||
    states.some((state) => FAILED.test(state));
  if (hasFailed) return false;
  // Each of these may also describe what the call looked up.
  // Beside a status, a reason is more likely one of the call's arguments.
  const remarks = [fields.message, fields.msg, fields.detail, states.length === 0 && fields.reason];
  const isInDoubt =
    [...states, fields.state, fields.code, fields.decision, ...remarks].some(
      (text) => typeof text === 'string' && soundsLikeRefusal(text, tool),
    ) ||
    (needsConfirmation(tool) && (isUnconfirmed(fields, tool) || holdsRefusal(fields, tool))) ||
    deniesEffect(fields, tool) ||
    [fields.exception, fields.error_code, fields.errorCode, fields.refusal].some(isSet) ||
    [fields.exit_code, fields.exitCode, fields.returncode].some(
      (code) => typeof code === 'number' && code !== 0,
    ) ||
    [fields.errors, fieldsOf(fields.data).error, fieldsOf(fields.result).error].some(isSet) ||
    [fields.approved, fields.allowed, fields.executed].includes(false) ||
    Object.entries(fields).some(
      ([key, value]) => value === true && (FAILED.test(key) || HELD_BACK.test(key)),
    ) ||
    [fields.status, fields.status_code, fields.statusCode, fields.code].some(isHttpError) ||
    (typeof fields.state === 'string' && FAILED.test(fields.state)) ||
    states.some((state) => DOUBTFUL.test(state));
  return isInDoubt ? null : true;
}

/** The text of MCP's, Anthropic's or Bedrock's content blocks, if that is all that they hold. */
function textInBlocks(value: unknown): string | undefined {
  const blocks = recordsIn([value].flat());
  const texts = blocks.map(({ type = 'text', text, json, annotations: _, _meta, ...others }) =>
    type === 'text' && Object.keys(others).length === 0 ? (text ?? json) : undefined,
  );
  return blocks.length > 0 && !texts.includes(undefined) ? texts.map(asText).join('\n') : undefined;
}

const isProse = (text: string): boolean =>
  !/^\s*[[{(]/.test(text) && Object.keys(fieldsInRepr(text)).length === 0;

/**
 * Whether the answer to a call that a limit withholds may be a refusal, though it was read as a success. Here a tool that
 * reads has to confirm too, and one that acts has to do so plainly.
 */
function leavesOpen({ tool, args, result }: Call): boolean {
  if (result === null || printsOutput(tool)) return false;
  const value = decodedOrRepr(result);
  if (typeof value !== 'string') return isUnconfirmed(fieldsOf(value), tool);
  if (!isProse(value)) return false;
  return onlyReads(tool)
    ? lacksConfirmation(value, tool)
    : !confirmsPlainly(value.slice(0, SHORT_ANSWER), tool, args);
}

/** These formats do not say that a call did its work, so its success is read from its answer. */
const WITHOUT_SUCCESS = new Set([
  'otel',
  'adk',
  'openai-agents',
  'langfuse',
  'langsmith',
  'chat',
  'atif',
  'inspect',
]);

export function withUnconfirmedCalls(run: Run): Run {
  if (!WITHOUT_SUCCESS.has(run.format)) return run;
  const events = run.events.map((event) =>
    event.type === 'call' && event.succeeded && leavesOpen(event) ? { ...event, unconfirmed: true } : event,
  );
  return { ...run, events };
}

/** Reads what a tool answered: a value, or one in JSON or Python's repr, bare or wrapped. The tool's name tells its work from a refusal. */
export function resultOf(answer: unknown, tool = '', layers = 0): ToolResult {
  const text = asText(answer);
  const value = decodedOrRepr(answer);
  if (typeof value === 'string') {
    const succeeded = successInWords(value, tool);
    const isOpen = succeeded && needsConfirmation(tool) && isProse(value) && lacksConfirmation(value, tool);
    return { text, succeeded: isOpen ? null : succeeded };
  }
  if (value === false) return { text, succeeded: null };

  // LangChain serialises a ToolMessage with its fields under `kwargs` or `data`.
  const outer = fieldsOf(value);
  const fields = outer.lc
    ? fieldsOf(outer.kwargs)
    : outer.type === 'tool' && isRecord(outer.data)
      ? outer.data
      : outer;
  const isLoneError = Array.isArray(value) && value.length === 1 && isSet(fieldsOf(value[0]).error);
  const own = isLoneError ? null : successIn(fields, tool);
  // Gemini's function response has its call's id and name beside it.
  const [key = '', ...others] = Object.keys(fields).filter(
    (name) => !('response' in fields && 'name' in fields && /^(id|name)$/.test(name)),
  );
  const isWrapper = others.length === 0 && WRAPPERS.includes(key);
  const isMessage = 'tool_call_id' in fields && 'content' in fields;
  const inner = isWrapper ? fields[key] : isMessage ? fields.content : textInBlocks(value);
  const within = inner === undefined ? textInBlocks(fields.content) : inner;
  if (within === undefined || layers === MOST_LAYERS) return { text, succeeded: own };

  const result = resultOf(within, tool, layers + 1);
  const succeeded = own === false || result.succeeded === false ? false : own && result.succeeded;
  return { text: inner === undefined ? text : result.text, succeeded };
}
