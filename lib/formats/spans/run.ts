import { type Assembly, inFileOrder, type Part } from '@/lib/formats/importer';
import { createRun, knownScores } from '@/lib/model/run';
import { compareText, groupBy } from '@/lib/text/order';
import { callsIn } from './calls';
import type { Conversation } from './conversations';
import { eventsOf } from './events';
import { gapsIn } from './gaps';
import { delegationsIn } from './handoffs';
import { arrange, interpreter } from './interpret';
import { openingsOf } from './opening';
import type { Operation } from './operation';
import { crewTokens } from './producers/crewai-tokens';
import { RepeatUnpacker } from './repeats';
import type { Span } from './span';
import { isTurn, type SpanStep, stepsOf } from './steps';
import { findingOn, type SpanNode, treeOf } from './tree';

/** A format whose records can be put into OpenTelemetry's terms. */
export interface SpanSource {
  format: string;
  /** Whether an agent used as a tool always lies under the tool's span, so that time need not tell. */
  hasExactParents: boolean;
  /** Equal for the copies of one span. */
  keyOf(record: unknown): string;
  spanOf(record: unknown, unpacker: RepeatUnpacker): Span;
}

function modelOf(steps: readonly SpanStep[]): string | null {
  const named = steps.filter(({ operation }) => operation.model !== null);
  return (named.find(({ role }) => role === 'model') ?? named[0])?.operation.model ?? null;
}

/** A conversation has failed if its last trace has: at its root, or in its last model call. */
function failureOf(nodes: readonly SpanNode[], steps: readonly SpanStep[]): Operation | undefined {
  const last = steps.findLast(({ parent }) => !parent)?.operation.traceId;
  const roots = nodes
    .map(({ operation }) => operation)
    .filter(({ parentSpanId, role }) => parentSpanId === null && role !== 'tool');
  const final = steps.findLast(
    (step) => step.operation.traceId === last && (step.role === 'tool' || (isTurn(step) && !step.turn)),
  );
  const isModelsFailure = final?.role === 'model' && !final.owner?.tool;
  return [...roots, ...(isModelsFailure ? [final.operation] : [])].find(
    ({ traceId, error }) => traceId === last && error !== null,
  );
}

/**
 * Assembles the spans of one conversation. Of a span that comes twice, the first by path counts.
 * `others` are the records that the spans draw on.
 */
export function assembleSpans(
  { traceId, parts, ...ids }: Conversation,
  source: SpanSource,
  others: readonly Part[] = [],
): Assembly {
  const { format, hasExactParents } = source;
  const kept = [...groupBy(parts, ({ data }) => source.keyOf(data))]
    .sort(([a], [b]) => compareText(a, b))
    .map(([, same]) => (same.length > 1 ? inFileOrder(same)[0] : undefined) ?? same[0]);
  const byPath = [...parts, ...others].sort((a, b) => compareText(a.file, b.file));
  const unpacker = new RepeatUnpacker(byPath.map(({ data }) => data));
  const file = byPath[0]?.file;

  // One span at a time, so that only one has its repeats.
  const interpret = interpreter();
  const tree = treeOf(kept.map(({ data }) => interpret(source.spanOf(unpacker.unpack(data), unpacker))));
  const { nodes } = tree;
  arrange(nodes);
  const steps = stepsOf(nodes, hasExactParents);
  if (steps.length === 0) {
    const message = `${file}: trace ${traceId} has no span of an agent, a model or a tool.`;
    return { runs: [], unmatched: [{ code: 'no_agent_spans', message, seq: null }] };
  }

  const [openings, calls] = [openingsOf(nodes, steps), callsIn(steps)];
  // A person who had a turn may have approved, in words that no span need hold.
  const asked = nodes.find(({ operation }) => operation.asksUser)?.start ?? Infinity;
  for (const [{ start }, call] of calls.ofSpan) if (start >= asked) call.may_have_asked = true;
  const analysis = { steps, openings, calls, delegations: delegationsIn(steps, calls, openings) };
  const orphan = nodes.find(({ isDetached }) => isDetached)?.operation;
  const parents = nodes.map(({ operation }) => operation).filter(({ lacksChildren }) => lacksChildren);
  const hasOrphans = unpacker.hasGaps || tree.findings.some(({ code }) => code === 'missing_parent');
  const gaps = gapsIn(analysis, hasOrphans || parents.length > 0);
  const stepped = new Set(steps.map(({ operation }) => operation));
  const blind = nodes.map(({ operation }) => operation).filter((one) => one.blindSpot && !stepped.has(one));
  const failure = failureOf(nodes, steps);
  const { events, findings } = eventsOf(analysis, nodes.find(({ start }) => start > 0)?.start ?? 0);
  const records = new Set(kept.map(({ data }) => data));
  const run = createRun({
    format,
    ...ids,
    source_file: file,
    model: modelOf(steps),
    status: failure ? 'failed' : 'ok',
    error: failure?.error || null,
    request: [...openings.values()]
      .filter(({ isScripted }) => !isScripted)
      .flatMap(({ messages, unattributed }) =>
        messages.slice(-1).filter((said) => !unattributed.has(said)),
      )[0]?.text,
    events,
    scores: knownScores({ tokens: events.some(({ tokens }) => tokens) ? null : crewTokens(nodes) }),
    unrecorded_agents: [...new Set([...gaps.unrecorded, ...blind.map(({ name }) => name)])],
    findings: [
      ...tree.findings,
      ...gaps.findings,
      ...findingOn('hidden_calls', parents, 'has spans below it that are not loaded'),
      ...findingOn('hidden_calls', blind, blind[0]?.blindSpot ?? ''),
      ...findings,
    ],
    missing: hasOrphans
      ? [`The other spans of trace ${orphan?.traceId ?? traceId} would show where its orphan spans belong.`]
      : [],
    raw: {
      spans: [
        ...records,
        ...parts.map(({ data }) => data).filter((data) => !records.has(data) && unpacker.sources.has(data)),
      ],
    },
  });
  return { runs: [run], unmatched: [] };
}
