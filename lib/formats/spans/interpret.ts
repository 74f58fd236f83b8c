import type { ChatMessage } from '@/lib/formats/chat/messages';
import { isRefusal } from '@/lib/formats/chat/results';
import { conventionalOperation, type Operation, type ToolCall, type Transfer } from './operation';
import { PRODUCERS } from './producers';
import type { Span } from './span';
import type { SpanNode } from './tree';

export function transferIn(call: ToolCall): Transfer | undefined {
  if (call.succeeded === false && isRefusal(call.result ?? '')) return undefined;
  if (call.transfer) return call.transfer;
  for (const producer of PRODUCERS) {
    const transfer = producer.transferIn?.(call);
    if (transfer) return transfer;
  }
  return undefined;
}

function reclassified(messages: ChatMessage[]): ChatMessage[] {
  const answered = messages.findIndex(({ role }) => role === 'agent');
  return messages.map((message, index) => {
    if (message.role !== 'user') return message;
    const real = PRODUCERS.reduce<ChatMessage | undefined>(
      (found, { reclassify }) => found ?? reclassify?.(message),
      undefined,
    );
    // No tool has answered before a model has spoken.
    return !real || (real.role === 'tool' && (answered < 0 || index < answered)) ? message : real;
  });
}

/** Returns the function that says what a span means. A message that several spans of a conversation repeat is one object. */
export function interpreter(): (span: Span) => Operation {
  const known = new Map<string, ChatMessage>();
  const once = (message: ChatMessage): ChatMessage => {
    const key = JSON.stringify(message);
    // Parsed again, since a slice of a string would keep a whole prompt alive.
    if (!known.has(key)) known.set(key, JSON.parse(key) as ChatMessage);
    return known.get(key) ?? message;
  };
  return (span) => {
    const operation = conventionalOperation(span);
    for (const { read } of PRODUCERS) Object.assign(operation, read?.(span, operation));
    const { input, output, task } = operation;
    operation.input = reclassified(input).map(once);
    operation.output = output.map(once);
    operation.task = reclassified(task).map(once);
    return operation;
  };
}

/** Settles which spans are agents. */
export function arrange(nodes: SpanNode[]): void {
  for (const producer of PRODUCERS) producer.arrange?.(nodes);

  // Beside named agents, a nameless one only wraps the workflow, unless a tool runs it.
  const aboveNamed = new Set<SpanNode | null>();
  for (const node of nodes.toReversed()) {
    const { role, agent } = node.operation;
    if ((role === 'agent' && agent !== null) || aboveNamed.has(node)) aboveNamed.add(node.parent);
  }
  const inTool = new Set<SpanNode | null>();
  for (const node of nodes) {
    const { operation, parent } = node;
    if (operation.role === 'tool' || inTool.has(parent)) inTool.add(node);
    const isWrapper = aboveNamed.has(node) || (aboveNamed.size > 0 && !inTool.has(node));
    if (operation.role === 'agent' && operation.agent === null && isWrapper) operation.role = null;
  }
}
