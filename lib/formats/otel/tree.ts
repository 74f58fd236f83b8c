import { compareText } from '@/lib/text/order';
import type { Finding } from '@/lib/model/run';
import { type Role, roleOf, statedAgent } from './roles';
import type { Span } from './span';

/** In microseconds. The JavaScript SDK cuts start times to whole milliseconds. */
export const CLOCK_TOLERANCE = 1000;

export interface SpanNode {
  span: Span;
  role: Role | null;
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

function finding(code: string, spans: Span[], what: string): Finding[] {
  const [first] = spans;
  if (!first) return [];
  const others = spans.length > 1 ? ` The same holds for ${spans.length - 1} more.` : '';
  return [{ code, message: `Span ${first.spanId} (${first.name}) ${what}.${others}`, seq: null }];
}

function isSkewed({ span, parent }: SpanNode): boolean {
  if (span.start === null) return false;
  return (span.end ?? Infinity) < span.start || span.start < (parent?.span.start ?? 0) - CLOCK_TOLERANCE;
}

/** Links spans to their parents. A span whose parent is missing, or closes a cycle, becomes a root. */
export function treeOf(unordered: readonly Span[]): SpanTree {
  const spans = unordered.toSorted(
    (a, b) =>
      (a.start ?? 0) - (b.start ?? 0) || (a.end ?? 0) - (b.end ?? 0) || compareText(a.spanId, b.spanId),
  );
  const byId = new Map(spans.map((span) => [`${span.traceId} ${span.spanId}`, span]));
  const parentOf = (span: Span): Span | undefined => byId.get(`${span.traceId} ${span.parentSpanId}`);
  // Beside named agents, a nameless one only wraps the workflow.
  const namesAgents = spans.some((span) => roleOf(span) === 'agent' && statedAgent(span) !== null);
  const nodes = new Map<Span | undefined, SpanNode>();
  const orphans: Span[] = [];
  const cyclic: Span[] = [];

  for (const first of spans) {
    const climbed = new Set<Span>();
    for (
      let span: Span | undefined = first;
      span && !nodes.has(span) && !climbed.has(span);
      span = parentOf(span)
    )
      climbed.add(span);
    for (const span of [...climbed].reverse()) {
      const parent = nodes.get(parentOf(span)) ?? null;
      const hasLostParent = !parent && span.parentSpanId !== null;
      if (hasLostParent) (parentOf(span) ? cyclic : orphans).push(span);
      const role = roleOf(span);
      nodes.set(span, {
        span,
        role: role === 'agent' && namesAgents && statedAgent(span) === null ? null : role,
        parent,
        start: Math.max(span.start ?? 0, parent?.start ?? 0),
        isDetached: parent?.isDetached ?? hasLostParent,
      });
    }
  }

  const ordered = [...nodes.values()].sort((a, b) => a.start - b.start);
  const skewed = ordered.filter(isSkewed).map(({ span }) => span);
  return {
    nodes: ordered,
    findings: [
      ...finding('missing_parent', orphans, 'has a parent that is not loaded'),
      ...finding('cyclic_parents', cyclic, 'is its own ancestor'),
      ...finding('clock_skew', skewed, 'starts before its parent, or ends before it starts'),
      ...finding(
        'order_unknown',
        spans.filter(({ start }) => start === null),
        'has no start time',
      ),
    ],
  };
}
