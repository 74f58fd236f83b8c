import {
  hasLoneRequest,
  LONE_REQUEST,
  NEEDS_CONFIRMATION,
  NEEDS_SIGN_IN,
  receiverIn,
  REJECTED,
  retoldFrom,
  tokensInUsage,
  TRANSFERS,
} from '@/lib/formats/adk/conventions';
import { usageSchema } from '@/lib/formats/adk/schema';
import { type ChatMessage, chatMessage, messagesIn } from '@/lib/formats/chat/messages';
import { decoded, fieldsOf, recordsIn, textOf } from '@/lib/formats/payload';
import { detail, instructionsIn } from '@/lib/formats/spans/exchange';
import { callOf, messageIn, type Operation, type ToolCall } from '@/lib/formats/spans/operation';
import { attribute, type Span, textAttribute } from '@/lib/formats/spans/span';
import type { Producer } from './index';

const PREFIX = 'gcp.vertex.agent.';

/** ADK sums up parallel calls in one more span, beside the span of each. */
const MERGED_TOOLS = /^(execute_tool )?\(merged( tools)?\)$/;

/** What ADK adds to a prompt that would not end in the user's role. */
const FILLER =
  /^(Continue processing previous requests as instructed\.|Handle the requests as specified in the System Instruction\.)/;
const CODE_OUTPUT = /^```tool_outputs?\n/;

/** ADK retells another agent's turn in the user's role. */
function contentsIn(contents: unknown): ChatMessage[] {
  return recordsIn(contents).flatMap((content) => {
    const parts = recordsIn(content.parts);
    const retold =
      content.role === 'user' ? retoldFrom(parts.map(({ text }) => textOf(text) ?? '')) : parts.length;
    return messagesIn(
      [
        { ...content, parts: parts.slice(0, retold) },
        { role: 'model', parts: parts.slice(retold) },
      ],
      'user',
    );
  });
}

function modelCall(span: Span, { input, output, tokens }: Operation): Partial<Operation> {
  const request = fieldsOf(detail(span, `${PREFIX}llm_request`));
  const response = fieldsOf(detail(span, `${PREFIX}llm_response`));
  const config = fieldsOf(request.config);
  const [sent, said] = [contentsIn(request.contents), messagesIn(response.content, 'agent')];
  const error = textOf(
    response.errorMessage ?? response.error_message ?? response.errorCode ?? response.error_code,
  );
  return {
    role: 'model',
    input:
      sent.length > 0
        ? [...instructionsIn(config.systemInstruction ?? config.system_instruction), ...sent]
        : input,
    output: said.length > 0 ? said : output,
    tokens: tokensInUsage(usageSchema.parse(response.usageMetadata ?? response.usage_metadata)) ?? tokens,
    isFromSession: true,
    ...(error !== null && { error }),
  };
}

function toolCall(span: Span, known: ToolCall | null): ToolCall {
  const [args, answer] = ['tool_call_args', 'tool_response'].map((key) => attribute(span, PREFIX + key));
  const name = known?.tool ?? /^tool_\w+ \[(.+)\]$/.exec(span.name)?.[1];
  const isUnstated = /^(<not specified>|\{"result": ?"<not specified>"\})$/.test(String(answer));
  // With content capture off, ADK writes an empty object for both.
  const isWithheld = args === '{}' && answer === '{}';
  const call = isWithheld
    ? (known ?? callOf(span, null, null, name))
    : callOf(span, args ?? known?.args, isUnstated ? null : answer, name);

  const { error } = fieldsOf(decoded(answer));
  const gate = { verdict: 'confirm', by: 'ADK', rule: null, out_of_scope: null, reason: null } as const;
  if (error === NEEDS_CONFIRMATION) return { ...call, waits: true, gate: { ...gate, consent: null } };
  if (error === REJECTED) return { ...call, gate: { ...gate, consent: 'declined' } };
  if (call.result === NEEDS_SIGN_IN) return { ...call, waits: true };
  const type = textAttribute(span, 'gen_ai.tool.type');
  const description = textAttribute(span, 'gen_ai.tool.description', 'tool.description') ?? '';
  const isLongRunning =
    type === 'LongRunningFunctionTool' || description.includes('NOTE: This is a long-running operation');
  return isLongRunning ? { ...call, hidesFailure: true } : call;
}

/** Google ADK, in Python and TypeScript. */
export const adk: Producer = {
  read(span, operation) {
    const { role, call } = operation;
    if (MERGED_TOOLS.test(call?.tool ?? span.name)) return { role: null, call: null };
    const isOwnTool = ['tool_response', 'tool_call_args'].some((key) => span.attributes.has(PREFIX + key));
    const own = isOwnTool ? toolCall(span, call) : call;
    const type = textAttribute(span, 'gen_ai.tool.type');
    if (own && type === 'AgentTool') {
      const transfer = {
        to: own.tool,
        text: messageIn(own.args),
        context: 'isolated',
        returns: true,
      } as const;
      return { role: 'tool', call: { ...own, transfer } };
    }
    if (own && isOwnTool) {
      const mayBeAgent = type === null && hasLoneRequest(own.args);
      return {
        role: 'tool',
        call: { ...own, followsModel: true },
        ...(mayBeAgent && { blindSpot: LONE_REQUEST }),
      };
    }
    return role !== 'tool' && span.attributes.has(`${PREFIX}llm_request`)
      ? modelCall(span, operation)
      : undefined;
  },
  arrange(nodes) {
    // The client's span of the same call may leave the thoughts out.
    for (const { operation, parent } of nodes) {
      const outer = parent?.operation;
      if (
        operation.role === 'model' &&
        outer?.isFromSession &&
        (outer.tokens?.output ?? 0) > (operation.tokens?.output ?? 0)
      )
        operation.tokens = null;
    }
  },
  reclassify(message) {
    if (FILLER.test(message.text)) return chatMessage('system', message.text);
    if (CODE_OUTPUT.test(message.text)) return chatMessage('tool', message.text);
    // Other instrumentations join the parts of a retelling.
    return retoldFrom([message.text]) === 0 ? { ...message, role: 'agent' } : undefined;
  },
  transferIn: ({ tool, args }) =>
    TRANSFERS.includes(tool)
      ? { to: textOf(receiverIn(fieldsOf(args))) || null, text: '', context: 'shared', returns: false }
      : undefined,
};
