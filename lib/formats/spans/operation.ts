import { type ChatMessage, messagesIn } from '@/lib/formats/chat/messages';
import { decodedOrRepr } from '@/lib/formats/chat/python';
import { resultOf } from '@/lib/formats/chat/results';
import { decoded, textOf } from '@/lib/formats/payload';
import type { Call, Handoff, Tokens } from '@/lib/model/events';
import { isRecord } from '@/lib/text/json';
import { detail, type Exchange, exchangeOf, salvaged } from './exchange';
import type { CrewUsage } from './producers/crewai-tokens';
import { attribute, type Span, textAttribute } from './span';
import { tokensIn } from './tokens';

/** What a span stands for. A team runs agents in turn. Most spans, such as HTTP requests and chain steps, have no role. */
export type Role = 'agent' | 'team' | 'model' | 'tool' | 'handoff';

/** What is recorded of one call of a tool. */
export interface ToolCall
  extends
    Pick<Call, 'tool' | 'args' | 'result' | 'succeeded'>,
    Partial<Pick<Call, 'gate' | 'may_have_asked'>> {
  id: string | null;
  /** It stopped for an approval, a sign-in or an answer, and a later span may take it up again. */
  waits?: boolean;
  /** The record drops the tool's own word on whether it failed, so an answer is no success. */
  hidesFailure?: boolean;
  /** Its producer records every model call, so without one before it, it was asked for in an earlier trace. */
  followsModel?: boolean;
  /** The call passes work to an agent. */
  transfer?: Transfer;
}

export interface Transfer extends Pick<Handoff, 'text' | 'context'> {
  from?: string | null;
  /** Null: whichever agent starts next. */
  to: string | null;
  /** The receiver works inside the call and reports back. Otherwise it keeps the work. */
  returns: boolean;
  /** Only the tool's name suggests it, so `to` has to be an agent of the trace. */
  isGuess?: boolean;
  /** The receiver has no span of its own, but its calls have theirs. */
  tracesCalls?: boolean;
}

/** What a span says, in the same terms for every producer. It keeps no attribute, so that no repeated prompt is held. */
export interface Operation
  extends
    Pick<Span, 'traceId' | 'spanId' | 'parentSpanId' | 'name' | 'start' | 'end' | 'lacksChildren'>,
    Exchange {
  role: Role | null;
  /** To be trusted on an agent's own span. On an inner span it can be a generic default. */
  agent: string | null;
  /** The agent has only its framework's default name. */
  isUnnamed?: boolean;
  /** The agent from which this one is said to have got the work. */
  follows: string | null;
  /** What the program gave to a chain, a team or an agent, before any template wrapped it. */
  task: ChatMessage[];
  /** The task is the user's answer to a question that paused the run. */
  isAnswer?: boolean;
  /** The task is a function's first argument, which need not be anybody's words. */
  isArgument?: boolean;
  /** Whether the task is all that an agent sees of the conversation. */
  context?: Handoff['context'];
  call: ToolCall | null;
  model: string | null;
  tokens?: Tokens | null;
  /** Empty: it failed, and does not say why. */
  error: string | null;
  /** Some of its content was cut off or dropped. */
  isCut: boolean;
  /** The model stopped in order to call a tool, which shows even where no content is recorded. */
  stopsForCall?: boolean;
  /** Why it may have made calls that no span shows. */
  blindSpot?: string;
  /** The agent was called at another address, or a model answered for it, so it did more than its own span shows. */
  hasInnerWork?: boolean;
  /** It stands for the person, who is asked for a turn. */
  asksUser?: boolean;
  /** In LangGraph, the node that it ran in. */
  graphNode?: string;
  /** It is a step of the program's own, outside any graph. */
  isStep?: boolean;
  /** It shows that a crew's agents recall earlier work. */
  hasMemory?: boolean;
  /** It stopped for the user's answer. */
  isPaused?: boolean;
  /** It is a client's request that may have changed something. */
  changesOutside?: boolean;
  /** The model's provider keeps the conversation, so the prompt has only what is new. */
  hasStoredHistory?: boolean;
  /** Its framework makes the prompt of a session's events, so that all in the user's role is what the run was given. */
  isFromSession?: boolean;
  /** Set on a crew's span. Null: it has no count. */
  crewUsage?: CrewUsage | null;
}

const OPERATIONS = new Map<string | null, Role>([
  ['invoke_agent', 'agent'],
  ['invoke_workflow', 'team'],
  ['agent_handoff', 'handoff'],
  ['execute_tool', 'tool'],
  ['retrieval', 'tool'],
  ['chat', 'model'],
  ['generate_content', 'model'],
  ['text_completion', 'model'],
  ['call_llm', 'model'],
]);

const KINDS = new Map<string | undefined, Role>([
  ['AGENT', 'agent'],
  ['TOOL', 'tool'],
  ['RETRIEVER', 'tool'],
  ['LLM', 'model'],
]);

/** OpenInference's kind of span. */
export const kindOf = (span: Span): string | undefined =>
  (textAttribute(span, 'openinference.span.kind') ?? span.kind)?.toUpperCase();

/** What OpenInference writes where it was told to hide content. */
const HIDDEN = '__REDACTED__';

const shown = (value: unknown): unknown => (value === HIDDEN ? undefined : value);

/** A call, from the arguments and the answer that its span records. The conventions leave a good span's status unset. */
export function callOf(span: Span, args: unknown, answer: unknown, tool?: string | null): ToolCall {
  const name =
    tool ?? textAttribute(span, 'gen_ai.tool.name', 'tool.name') ?? span.name.replace(/^execute_tool /, '');
  const result = answer === undefined || answer === null ? null : resultOf(answer, name);
  // The tool may have caught the exception and gone on, or the framework may have answered for it.
  const hasThrown = span.events.some((event) => event.name === 'exception');
  const reported = result ? result.succeeded : span.status === 'ok' || null;
  const hasFailed = span.status === 'error' || span.attributes.has('error.type');
  return {
    id: textAttribute(span, 'gen_ai.tool.call.id', 'tool_call.id', 'tool.id'),
    tool: name,
    args: decodedOrRepr(args) ?? null,
    result: result?.text ?? span.statusMessage,
    succeeded: hasFailed ? false : hasThrown && reported ? null : reported,
  };
}

export function conventionalCall(span: Span): ToolCall {
  const args = shown(attribute(span, 'gen_ai.tool.call.arguments', 'gen_ai.tool.args', 'input.value'));
  const answer = attribute(span, 'gen_ai.tool.call.result', 'gen_ai.output', 'output.value');
  const call = callOf(span, args, shown(answer));
  // OpenInference also gives status OK to a call that was interrupted, and then no output.
  const isUnfinished = kindOf(span) === 'TOOL' && args !== undefined && answer === undefined;
  return isUnfinished && call.succeeded ? { ...call, succeeded: null } : call;
}

/** Where programs and frameworks keep the words of a task among a function's arguments. */
const TASK_KEYS = [
  'messages',
  'new_message',
  'task',
  'input',
  'prompt',
  'user_prompt',
  'query',
  'question',
  'user_msg',
];

/** The messages in what a chain or an agent was given. */
export function taskIn(given: unknown): ChatMessage[] {
  const value = decoded(shown(given));
  if (typeof value === 'string') return salvaged(value) === null ? messagesIn(value, 'user') : [];
  const inner = isRecord(value) && !value.role ? TASK_KEYS.map((key) => value[key]).find(Boolean) : value;
  return messagesIn(inner, 'user');
}

/** The attributes that hold messages or arguments as JSON. */
const CONTENT =
  /^(gen_ai\.((in|out)put\.messages|tool\.call\.arguments)|gcp\.vertex\.agent\.(llm_|tool_call_args)|ai\.(prompt\.messages|response\.toolCalls|toolCall\.args))/;

function isCut(span: Span, role: Role | null): boolean {
  if (role === null) return false;
  const cut = (value: unknown): boolean => typeof decoded(value) === 'string' && salvaged(value) !== null;
  const hasCut = [span, ...span.events].some(({ attributes }) =>
    [...attributes].some(([key, value]) => CONTENT.test(key) && cut(value)),
  );
  return hasCut || span.hasDropped || (role === 'tool' && cut(attribute(span, 'input.value')));
}

const STORED_HISTORY = /["'](previous_?response_?id|conversation(_?id)?)["']: ?["'{]/i;

const hasStoredHistory = (span: Span): boolean =>
  attribute(span, 'gen_ai.request.previous_response_id', 'gen_ai.request.previous_response.id') !==
    undefined ||
  ['llm.invocation_parameters', 'input.value', 'output.value'].some((key) =>
    STORED_HISTORY.test(textAttribute(span, key) ?? ''),
  );

/** Reads a span by the GenAI and OpenInference conventions alone. */
export function conventionalOperation(span: Span): Operation {
  const { traceId, spanId, parentSpanId, name, start, end, lacksChildren } = span;
  const role =
    OPERATIONS.get(textAttribute(span, 'gen_ai.operation.name')) ??
    KINDS.get(kindOf(span)) ??
    (['role', 'content'].some((field) => span.attributes.has(`gen_ai.prompt.0.${field}`)) ? 'model' : null);
  const exchange =
    role === 'tool' || role === null ? { input: [], output: [] } : exchangeOf(span, role === 'model');
  if (role === 'agent' && exchange.output.length === 0) {
    const output = detail(span, 'output.value');
    exchange.output = typeof output === 'string' ? messagesIn(shown(output), 'agent') : [];
  }
  const call = role === 'tool' || role === 'handoff' ? conventionalCall(span) : null;
  if (call && role === 'handoff') {
    const [from, to] = ['from', 'to'].map((end) => textAttribute(span, `gen_ai.handoff.${end}_agent`));
    call.transfer = { from, to: to ?? null, text: '', context: 'shared', returns: false };
  }
  return {
    traceId,
    spanId,
    parentSpanId,
    name,
    start,
    end,
    lacksChildren,
    role,
    call,
    agent:
      textAttribute(span, 'gen_ai.agent.name', 'agent.name', 'graph.node.name', 'graph.node.id') ??
      /^(?:invoke_agent|agent_run) \[?([^\]]+)\]?$/.exec(name)?.[1] ??
      null,
    follows: textAttribute(span, 'graph.node.parent_id', 'gen_ai.agent.handoff_parent'),
    task: role === 'tool' || role === 'model' ? [] : taskIn(attribute(span, 'input.value')),
    isArgument: span.attributes.has('input.is_argument'),
    isStep: span.attributes.has('span.is_function') || undefined,
    model: textAttribute(span, 'gen_ai.response.model', 'llm.model_name', 'gen_ai.request.model'),
    error: span.status === 'error' ? (span.statusMessage ?? '') : null,
    tokens: tokensIn(span),
    isCut: isCut(span, role),
    hasStoredHistory: role === 'model' && hasStoredHistory(span),
    hasInnerWork: ['server.address', 'gen_ai.output.messages'].some((key) => span.attributes.has(key)),
    stopsForCall: /tool[_-](call|use)|function_call/i.test(
      textAttribute(span, 'gen_ai.response.finish_reasons', 'llm.finish_reason') ?? '',
    ),
    ...exchange,
  };
}

/** Equal for "Billing Agent", "billing-agent" and "billing_agent", as one agent is spelt in different layers. */
export function agentKey(name: string): string {
  return name
    .trim()
    .toLowerCase()
    .replace(/[\s_-]+/g, '_');
}

/** What an agent that is used as a tool gets to read. */
export function messageIn(args: unknown): string | null {
  const values = isRecord(args) ? Object.values(args) : [];
  return values.length === 1 && typeof values[0] === 'string' ? values[0] : textOf(args);
}
