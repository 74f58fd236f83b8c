import { asText, fieldsOf, recordsIn } from '@/lib/formats/payload';
import { isRecord } from '@/lib/text/json';
import { decodedOrRepr, fieldsInRepr } from './python';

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

/** A tool's own words for a failure, unless it quotes a log or a page. */
const DOUBT_IN_WORDS = startsWith([
  String.raw`(failed|unable) to\b`,
  String.raw`(could not|couldn't|cannot|can't|not (allowed|authori[sz]ed|permitted))\b`,
  String.raw`(\w+ )?(failed|refused|denied|rejected|blocked|forbidden|unauthori[sz]ed)([:.!]|$)`,
  String.raw`([\w#$-]+ ){0,5}((cancell?ed|rejected|declined|denied|aborted) by|not approved)\b`,
  String.raw`(the )?(user|human|reviewer) (has )?(cancell?ed|rejected|declined|denied|did not approve)\b`,
  String.raw`(\w+ )?(approval|confirmation) (is )?(required|needed|pending)\b`,
  String.raw`(awaiting|waiting for|pending|needs|requires) (\w+ )?(approval|confirmation)\b`,
]);

/** How Pydantic AI ends what it tells a model whose call or answer it has turned down. */
export const RETRY = /\n\nFix the errors and try again\.$/;

const OPENING_CHARACTERS = 200;

export const isRefusal = (text: string): boolean => REFUSAL.test(text.slice(0, OPENING_CHARACTERS));

function successInWords(text: string): boolean | null {
  const opening = text.slice(0, OPENING_CHARACTERS);
  if (isRefusal(opening) || FAILURE_IN_WORDS.test(opening) || RETRY.test(text)) return false;
  return DOUBT_IN_WORDS.test(opening) ? null : successIn(fieldsInRepr(text));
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

function successIn(fields: Record<string, unknown>): boolean | null {
  const states = [fields.status, fields.outcome, fields.result].filter((state) => typeof state === 'string');
  const hasFailed =
    [fields.error, fields.error_message, fields.errorMessage].some(isSet) ||
    [fields.isError, fields.is_error].includes(true) ||
    [fields.success, fields.succeeded, fields.ok].includes(false) ||
    fields.type === 'error' ||
    states.some((state) => FAILED.test(state));
  if (hasFailed) return false;
  // Each of these may also describe what the call looked up.
  const isInDoubt =
    [fields.errors, fieldsOf(fields.data).error, fieldsOf(fields.result).error].some(isSet) ||
    [fields.approved, fields.allowed, fields.executed].includes(false) ||
    Object.entries(fields).some(([key, value]) => value === true && FAILED.test(key)) ||
    [fields.status, fields.status_code, fields.statusCode].some(isHttpError) ||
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

/** Reads what a tool answered: a value, or one in JSON or Python's repr, bare or wrapped. */
export function resultOf(answer: unknown, layers = 0): ToolResult {
  const text = asText(answer);
  const value = decodedOrRepr(answer);
  if (typeof value === 'string') return { text, succeeded: successInWords(value) };

  // LangChain serialises a ToolMessage with its fields under `kwargs` or `data`.
  const outer = fieldsOf(value);
  const fields = outer.lc
    ? fieldsOf(outer.kwargs)
    : outer.type === 'tool' && isRecord(outer.data)
      ? outer.data
      : outer;
  const isLoneError = Array.isArray(value) && value.length === 1 && isSet(fieldsOf(value[0]).error);
  const own = isLoneError ? null : successIn(fields);
  // Gemini's function response has its call's id and name beside it.
  const [key = '', ...others] = Object.keys(fields).filter(
    (name) => !('response' in fields && 'name' in fields && /^(id|name)$/.test(name)),
  );
  const isWrapper = others.length === 0 && WRAPPERS.includes(key);
  const isMessage = 'tool_call_id' in fields && 'content' in fields;
  const inner = isWrapper ? fields[key] : isMessage ? fields.content : textInBlocks(value);
  const within = inner === undefined ? textInBlocks(fields.content) : inner;
  if (within === undefined || layers === MOST_LAYERS) return { text, succeeded: own };

  const result = resultOf(within, layers + 1);
  const succeeded = own === false || result.succeeded === false ? false : own && result.succeeded;
  return { text: inner === undefined ? text : result.text, succeeded };
}
