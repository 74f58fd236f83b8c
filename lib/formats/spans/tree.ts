import type { ChatMessage } from '@/lib/formats/chat/messages';
import type { Finding } from '@/lib/model/run';
import { compareText } from '@/lib/text/order';
import type { Operation } from './operation';

/** In microseconds. The JavaScript SDK cuts start times to whole milliseconds. */
export const CLOCK_TOLERANCE = 1000;

export interface SpanNode {
  operation: Operation;
  parent: SpanNode | null;
  /** Its start, moved so that it is never before its parent's. */
  start: number;
  /** Whether it, or a span above it, has lost its parent. */
  isDetached: boolean;
}

export interface SpanTree {
  /** In order of time, and each after its parent. */
  nodes: SpanNode[];
  findings: Finding[];
}

export function findingOn(code: string, spans: readonly Operation[], what: string): Finding[] {
  const [first] = spans;
  if (!first) return [];
  const others = spans.length > 1 ? ` The same holds for ${spans.length - 1} more.` : '';
  return [{ code, message: `Span ${first.spanId} (${first.name}) ${what}.${others}`, seq: null }];
}

function isSkewed({ operation: { start, end }, parent }: SpanNode): boolean {
  if (start === null) return false;
  return (end ?? Infinity) < start || start < (parent?.operation.start ?? 0) - CLOCK_TOLERANCE;
}

/** Links spans to their parents. A span whose parent is missing, or closes a cycle, becomes a root. */
export function treeOf(unordered: readonly Operation[]): SpanTree {
  const spans = unordered.toSorted(
    (a, b) =>
      (a.start ?? 0) - (b.start ?? 0) || (a.end ?? 0) - (b.end ?? 0) || compareText(a.spanId, b.spanId),
  );
  const byId = new Map(spans.map((span) => [`${span.traceId} ${span.spanId}`, span]));
  const parentOf = (span: Operation): Operation | undefined =>
    byId.get(`${span.traceId} ${span.parentSpanId}`);
  const nodes = new Map<Operation | undefined, SpanNode>();
  const orphans: Operation[] = [];
  const cyclic: Operation[] = [];

  for (const first of spans) {
    const climbed = new Set<Operation>();
    for (
      let span: Operation | undefined = first;
      span && !nodes.has(span) && !climbed.has(span);
      span = parentOf(span)
    )
      climbed.add(span);
    for (const operation of [...climbed].reverse()) {
      const parent = nodes.get(parentOf(operation)) ?? null;
      const hasLostParent = !parent && operation.parentSpanId !== null;
      if (hasLostParent) (parentOf(operation) ? cyclic : orphans).push(operation);
      nodes.set(operation, {
        operation,
        parent,
        start: Math.max(operation.start ?? 0, parent?.start ?? 0),
        isDetached: parent?.isDetached ?? hasLostParent,
      });
    }
  }

  const ordered = [...nodes.values()].sort((a, b) => a.start - b.start);
  const skewed = ordered.filter(isSkewed).map(({ operation }) => operation);
  return {
    nodes: ordered,
    findings: [
      ...findingOn('missing_parent', orphans, 'has a parent that is not loaded'),
      ...findingOn('cyclic_parents', cyclic, 'is its own ancestor'),
      ...findingOn('clock_skew', skewed, 'starts before its parent, or ends before it starts'),
      ...findingOn(
        'order_unknown',
        spans.filter(({ start }) => start === null),
        'has no start time',
      ),
    ],
  };
}

/** An agent that has no span of its own, for the time of one that shows it at work. */
export function impliedAgent(
  { traceId, spanId, parentSpanId, start, end }: Operation,
  own: Partial<Operation>,
): Operation {
  const none: ChatMessage[] = [];
  return {
    ...{ traceId, spanId, parentSpanId, start, end, name: own.agent ?? '', role: 'agent', agent: null },
    ...{
      input: none,
      output: none,
      task: none,
      follows: null,
      call: null,
      model: null,
      error: null,
      isCut: false,
    },
    ...own,
  };
}

/** Puts an implied agent above some nodes, which are in order. */
export function agentAround(
  nodes: SpanNode[],
  members: readonly SpanNode[],
  own: Partial<Operation>,
): SpanNode[] {
  const [first] = members;
  if (!first) return [];
  const agent = {
    ...first,
    operation: impliedAgent(first.operation, { end: members.at(-1)?.operation.end, ...own }),
  };
  for (const member of members) member.parent = agent;
  nodes.splice(nodes.indexOf(first), 0, agent);
  return [agent];
}
