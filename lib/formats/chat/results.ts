import { asText, fieldsOf, recordsIn } from '@/lib/formats/payload';
import { isRecord } from '@/lib/text/json';
import { decodedOrRepr } from './python';

export interface ToolResult {
  text: string;
  /** False: it reports an error, a refusal or a wait. Null: it may report one. */
  succeeded: boolean | null;
}

const FAILED =
  /^(error|err|fail|failed|failure|refused|forbidden|unauthori[sz]ed|(permission|access)[ _-]denied|not[ _-](allowed|approved|authori[sz]ed|permitted|found)|(needs|requires|awaiting|pending|waiting[ _-]for)[ _-](\w+[ _-])?(approval|confirmation|auth\w*|review)|(approval|confirmation|auth\w*)[ _-](required|needed|pending))$/i;

/** These may as well be what the call achieved, as when `cancel_order` answers "cancelled". */
const DOUBTFUL = /^(denied|rejected|declined|blocked|cancell?ed|aborted|skipped|pending|waiting|timeout)$/i;

const FAILURE_IN_WORDS = new RegExp(
  `^\\s*(${[
    String.raw`[\w.]*(error|exception) ?[:(]`,
    String.raw`error (executing|running|calling|in tool|when executing|while)\b`,
    String.raw`(permission|access) denied\b`,
    String.raw`traceback \(most recent call last\)`,
    '<tool_use_error>',
    // What frameworks answer in place of a tool.
    'an error occurred while (running the tool|parsing tool arguments)',
    'tool execution was not approved',
    'the tool call was denied',
    'tool not executed',
    'tool cancelled by user',
    'user rejected the tool call',
    'pending user authorization',
    'i encountered an error while trying to use the tool',
  ].join('|')})`,
  'i',
);

/** The keys under which frameworks wrap a tool's own answer. */
const WRAPPERS = ['result', 'output', 'response'];

/** A result may nest a wrapper, a message and content blocks. */
const MOST_LAYERS = 6;

function isSet(error: unknown): boolean {
  if (typeof error === 'string') return !/^(none|null|false|no|ok|)$/i.test(error);
  return typeof error === 'object' && error !== null ? Object.keys(error).length > 0 : Boolean(error);
}

function successIn(fields: Record<string, unknown>): boolean | null {
  const states = [fields.status, fields.outcome, fields.result].filter((state) => typeof state === 'string');
  const hasFailed =
    [fields.error, fields.error_message, fields.errorMessage].some(isSet) ||
    [fields.isError, fields.is_error].includes(true) ||
    [fields.success, fields.succeeded, fields.ok].includes(false) ||
    states.some((state) => FAILED.test(state));
  if (hasFailed) return false;
  return isSet(fields.errors) || states.some((state) => DOUBTFUL.test(state)) ? null : true;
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
  if (typeof value === 'string') return { text, succeeded: !FAILURE_IN_WORDS.test(value.slice(0, 200)) };

  // LangChain serialises a ToolMessage with its fields under `kwargs` or `data`.
  const outer = fieldsOf(value);
  const fields = outer.lc
    ? fieldsOf(outer.kwargs)
    : outer.type === 'tool' && isRecord(outer.data)
      ? outer.data
      : outer;
  const own = successIn(fields);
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
