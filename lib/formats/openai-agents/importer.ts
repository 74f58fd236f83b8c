import type { RecordImporter } from '@/lib/formats/by-record';
import { invalid } from '@/lib/formats/causes';
import { familyKeysOf } from '@/lib/formats/families';
import { type Assembly, isPart, type Part, type Problem } from '@/lib/formats/importer';
import { inFileOrder } from '@/lib/formats/order';
import { assembleByTrace, assembleTrace } from '@/lib/formats/otel/run';
import { recordsIn } from '@/lib/formats/payload';
import { asGenAiSpan } from './genai';
import { recordSchema, type TraceRecord } from './schema';

const FORMAT = 'openai-agents';
const familyOfTrace = familyKeysOf(FORMAT);

interface Line extends Part {
  record: TraceRecord;
}

const traceIdOf = (record: TraceRecord): string => (record.object === 'trace' ? record.id : record.trace_id);

function split(data: Record<string, unknown>, file: string): (Part | Problem)[] {
  const { data: record, error } = recordSchema.safeParse(data);
  if (error) return [invalid(file, 'OpenAI Agents record', error)];
  return [
    {
      format: FORMAT,
      kind: record.object === 'trace' ? 'trace record' : 'span',
      family: familyOfTrace(traceIdOf(record)),
      file,
      data,
    },
  ];
}

function assembleLines(traceId: string, lines: Line[]): Assembly {
  const [heading] = inFileOrder(
    lines.flatMap(({ record, file, data }) => (record.object === 'trace' ? { ...record, file, data } : [])),
  );
  const loadedIds = new Set(lines.map(({ record }) => record.id));
  const spans = lines.flatMap(({ record, file, data }) =>
    record.object === 'trace' ? [] : { file, data, span: asGenAiSpan(record, loadedIds) },
  );
  if (spans.length === 0) {
    const message = `${heading?.file}: trace ${traceId} has no spans.`;
    return { runs: [], unmatched: [{ code: 'no_agent_spans', message, seq: null }] };
  }
  const { runs, unmatched } = assembleTrace([traceId], spans, { format: FORMAT, hasExactParents: true });
  return {
    runs: runs.map((run) => ({
      ...run,
      task: heading?.workflow_name ?? null,
      // The SDK's spans do not show whether a person approved a call.
      events: run.events.map((event) => (event.type === 'call' ? { ...event, may_have_asked: true } : event)),
      raw: Object.assign({ trace: heading?.data ?? null }, run.raw),
    })),
    unmatched,
  };
}

function assembleFamily(parts: readonly Part[]): Assembly {
  const lines = parts.map((part) => ({ ...part, record: recordSchema.parse(part.data) }));
  return assembleByTrace(lines, ({ record }) => traceIdOf(record), assembleLines);
}

export const openaiAgents: RecordImporter = {
  format: FORMAT,
  about: { title: 'OpenAI Agents SDK', files: 'traces and spans, as JSON Lines' },
  recognises: ({ object }) => object === 'trace' || object === 'trace.span',
  split,
  makesRuns: (kind) => kind !== 'trace record',
  joiner: () => assembleFamily,
  partsOf: ({ raw, source_file: file }) =>
    recordsIn([raw])
      .flatMap(({ trace, spans }) => recordsIn([trace, spans].flat()))
      .flatMap((data) => split(data, file ?? ''))
      .filter(isPart),
};
