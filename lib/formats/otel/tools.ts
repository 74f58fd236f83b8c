import { decoded, hasFailed, textOf, unwrapped } from '@/lib/formats/payload';
import { isRecord } from '@/lib/text/json';
import type { ToolRequest } from './messages';
import { toolName } from './roles';
import { attribute, type Span, textAttribute } from './span';
import type { Step } from './steps';

export interface ToolUse {
  tool: string;
  args: unknown;
  result: string | null;
  succeeded: boolean | null;
}

export interface ToolUses {
  ofSpan(span: Span): ToolUse;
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

  return {
    ofSpan(span) {
      const id = textAttribute(span, 'gen_ai.tool.call.id', 'tool_call.id');
      const recorded = (keys: string[]): unknown => (isWithheld(span) ? undefined : attribute(span, ...keys));
      const result = resultOf(recorded(RESULT) ?? results.get(id));
      return {
        tool: toolName(span),
        args: decoded(recorded(ARGUMENTS)) ?? requests.get(id) ?? null,
        result: result ?? span.statusMessage,
        succeeded: successOf(span, result),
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
