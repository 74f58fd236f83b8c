import { inFileOrder } from '@/lib/formats/order';
import type { Assembly, Join, Part } from '@/lib/formats/importer';
import { compareText, groupBy } from '@/lib/text/order';
import type { RunEventInput } from '@/lib/model/events';
import { createRun } from '@/lib/model/run';
import { byConversation, runIdOfTrace } from './conversations';
import { eventsOf } from './events';
import { openingOf } from './opening';
import { type Span, spanSchema, textAttribute } from './span';
import { type Step, stepsOf } from './steps';
import { treeOf } from './tree';

export const FORMAT = 'otel';

interface SpanCopy extends Pick<Part, 'file' | 'data'> {
  span: Span;
}

/** A format whose spans have been put into OpenTelemetry's terms. */
interface SpanSource {
  format: string;
  /** Whether an agent used as a tool always lies under the tool's span, so that time need not tell. */
  hasExactParents: boolean;
}

function modelOf(steps: readonly Step[]): string | null {
  const models = steps.map(({ span }) =>
    textAttribute(span, 'gen_ai.response.model', 'llm.model_name', 'gen_ai.request.model'),
  );
  return (
    models.find((model, index) => model && steps[index]?.role === 'model') ?? models.find(Boolean) ?? null
  );
}

function unrecordedAgents(steps: readonly Step[], events: readonly RunEventInput[]): string[] {
  const recorded = new Set(steps.map(({ agent }) => agent));
  const receivers = events.flatMap((event) => (event.type === 'handoff' ? [event.to] : []));
  return [...new Set(receivers)].filter((agent) => !recorded.has(agent));
}

/** Assembles the spans of one conversation. Of a span that comes twice, the first by path counts. */
export function assembleTrace(
  [traceId, ...later]: [string, ...string[]],
  copies: SpanCopy[],
  { format, hasExactParents }: SpanSource,
): Assembly {
  const kept = [...groupBy(copies, ({ span }) => `${span.spanId} ${span.traceId}`)]
    .sort(([a], [b]) => compareText(a, b))
    .map(([, same]) => inFileOrder(same)[0] ?? same[0]);
  const [file] = kept.map((copy) => copy.file).sort();
  const { nodes, findings } = treeOf(kept.map(({ span }) => span));
  const steps = stepsOf(nodes, hasExactParents);
  if (steps.length === 0) {
    const message = `${file}: trace ${traceId} has no span of an agent, a model or a tool.`;
    return { runs: [], unmatched: [{ code: 'no_agent_spans', message, seq: null }] };
  }

  const opening = openingOf(nodes, steps);
  const events = eventsOf(steps, opening, nodes.find(({ start }) => start > 0)?.start ?? 0);
  const failure = nodes.find(
    ({ span, role }) => span.parentSpanId === null && role !== 'tool' && span.status === 'error',
  )?.span;
  const isPartial = findings.some(({ code }) => code === 'missing_parent');
  const run = createRun({
    id: runIdOfTrace(format, traceId),
    aliases: later.length > 0 ? later.map((id) => runIdOfTrace(format, id)) : undefined,
    format,
    source_file: file,
    model: modelOf(steps),
    status: failure ? 'failed' : 'ok',
    error: failure?.statusMessage,
    request: opening.request,
    events,
    unrecorded_agents: unrecordedAgents(steps, events),
    findings,
    missing: isPartial
      ? [`The other spans of trace ${traceId} would show where its orphan spans belong.`]
      : [],
    raw: { spans: kept.map(({ data }) => data) },
  });
  return { runs: [run], unmatched: [] };
}

/** A family's key is short, so two traces may share one. */
export function assembleByTrace<Item>(
  items: readonly Item[],
  traceIdOf: (item: Item) => string,
  assemble: (traceId: string, items: Item[]) => Assembly,
): Assembly {
  const traces = [...groupBy(items, traceIdOf)].map((trace) => assemble(...trace));
  return {
    runs: traces.flatMap(({ runs }) => runs),
    unmatched: traces.flatMap(({ unmatched }) => unmatched),
  };
}

export function joiner(shared: readonly Part[]): Join {
  return byConversation(
    shared,
    ({ data }) => spanSchema.parse(data).traceId,
    (ids, parts) => {
      const copies = parts.map(({ file, data }) => ({ file, data, span: spanSchema.parse(data) }));
      return assembleTrace(ids, copies, { format: FORMAT, hasExactParents: false });
    },
  );
}
