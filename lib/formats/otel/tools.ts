import { NEEDS_CONFIRMATION, REJECTED } from '@/lib/formats/adk/conventions';
import { decoded, fieldsOf, hasFailed, textOf, unwrapped } from '@/lib/formats/payload';
import type { Call } from '@/lib/model/events';
import { isRecord } from '@/lib/text/json';
import type { ToolRequest } from './messages';
import { toolName } from './roles';
import { attribute, type Span, textAttribute } from './span';
import type { Step } from './steps';

export interface ToolUse extends Partial<Pick<Call, 'gate' | 'may_have_asked'>> {
  tool: string;
  args: unknown;
  result: string | null;
  succeeded: boolean | null;
}

export interface ToolUses {
  ofSpan(span: Span): ToolUse;
  /** Whether a later span takes the call up again. The two are one call, which stands where it ended. */
  isResumed(span: Span): boolean;
  /** Null where the tool has spans of its own, which tell more. */
  ofRequest(request: ToolRequest): ToolUse | null;
}

const ARGUMENTS = [
  'gen_ai.tool.call.arguments',
  'gen_ai.tool.args',
  'gcp.vertex.agent.tool_call_args',
  'input.value',
];
const RESULT = ['gen_ai.tool.call.result', 'gen_ai.output', 'gcp.vertex.agent.tool_response', 'output.value'];

/** With content capture off, ADK writes an empty object for both. */
function isWithheld({ attributes }: Span): boolean {
  return ['tool_call_args', 'tool_response'].every(
    (key) => attributes.get(`gcp.vertex.agent.${key}`) === '{}',
  );
}

/** ADK wraps a plain answer as `{result}`. */
function resultOf(answer: unknown): string | null {
  if (answer === undefined || answer === null || answer === '<not specified>') return null;
  const value = decoded(answer);
  return isRecord(value) && 'result' in value ? unwrapped(value, 'result') : textOf(answer);
}

/** The conventions leave the status of a good span unset, so an answer counts as success. */
function successOf(span: Span, result: string | null): boolean | null {
  const answer = decoded(result);
  const reportsError = isRecord(answer) && hasFailed(answer);
  if (span.status === 'error' || span.attributes.has('error.type') || reportsError) return false;
  return span.status === 'ok' || result !== null ? true : null;
}

type Consent = Pick<ToolUse, 'gate' | 'may_have_asked'>;

/** ADK's button has no span. The call is answered with a request to confirm, and runs again under its id once the user has. */
function confirmationsIn(steps: readonly Step[]): { consents: Map<Span, Consent>; resumed: Set<Span> } {
  const consents = new Map<Span, Consent>();
  const resumed = new Set<Span>();
  const waiting = new Map<string | null, Span>();
  const prompted = new Set<Step | null>();
  for (const { role, span, owner } of steps) {
    if (role === 'model') prompted.add(owner);
    if (role !== 'tool' || !span.attributes.has('gcp.vertex.agent.tool_response')) continue;
    const id = textAttribute(span, 'gen_ai.tool.call.id');
    const { error } = fieldsOf(decoded(attribute(span, 'gcp.vertex.agent.tool_response')));
    const asked = id === null ? undefined : waiting.get(id);
    const gate = { verdict: 'confirm', by: 'ADK', rule: null, out_of_scope: null, reason: null } as const;
    waiting.delete(id);
    if (asked) resumed.add(asked);
    if (error === NEEDS_CONFIRMATION) {
      waiting.set(id, span);
      consents.set(span, { gate: { ...gate, consent: null } });
    } else if (error === REJECTED) consents.set(span, { gate: { ...gate, consent: 'declined' } });
    else if (asked) consents.set(span, { gate: { ...gate, consent: 'user' } });
    // No model asked for it in this invocation, so the user's answer to something set it going.
    else if (!prompted.has(owner)) consents.set(span, { may_have_asked: true });
  }
  return { consents, resumed };
}

/** Reads tool spans, and fills their gaps from the calls and results in the models' messages. */
export function toolUsesIn(steps: readonly Step[]): ToolUses {
  const messages = steps.flatMap(({ exchange }) => [...exchange.input, ...exchange.output]);
  const requests = new Map(
    messages.flatMap(({ requests }) => requests.map(({ id, args }) => [id, args] as const)),
  );
  const results = new Map(messages.flatMap(({ results }) => results));
  requests.delete(null);
  results.delete(null);
  const traced = new Set(steps.filter(({ role }) => role === 'tool').map(({ span }) => toolName(span)));
  const tracesHandoffs = steps.some(({ role }) => role === 'handoff');

  const { consents, resumed } = confirmationsIn(steps);

  return {
    isResumed: (span) => resumed.has(span),
    ofSpan(span) {
      const id = textAttribute(span, 'gen_ai.tool.call.id', 'tool_call.id');
      const recorded = (keys: string[]): unknown => (isWithheld(span) ? undefined : attribute(span, ...keys));
      const result = resultOf(recorded(RESULT) ?? results.get(id));
      return {
        tool: toolName(span),
        args: decoded(recorded(ARGUMENTS)) ?? requests.get(id) ?? null,
        result: result ?? span.statusMessage,
        succeeded: successOf(span, result),
        ...consents.get(span),
      };
    },
    ofRequest({ id, name, args }) {
      if (traced.has(name) || (tracesHandoffs && name.startsWith('transfer_to_'))) return null;
      return { tool: name, args: args ?? null, result: results.get(id) ?? null, succeeded: null };
    },
  };
}

/** What an agent that is used as a tool gets to read. */
export function messageIn(args: unknown): string | null {
  const values = isRecord(args) ? Object.values(args) : [];
  return values.length === 1 && typeof values[0] === 'string' ? values[0] : textOf(args);
}
