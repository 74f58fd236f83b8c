import type { RecordImporter } from '@/lib/formats/by-record';
import { invalid } from '@/lib/formats/causes';
import { familyKeysOf } from '@/lib/formats/families';
import { isPart, type Part, type Problem } from '@/lib/formats/importer';
import { isRecord } from '@/lib/text/json';
import { isConversationId, isMembership, membership } from './conversations';
import { FORMAT, joiner } from './run';
import { spanSchema } from './span';

/** The lists that lead down to spans, level by level. A container may begin at any of them. */
const LEVELS = [
  ['resourceSpans', 'resource_spans', 'batches'],
  ['scopeSpans', 'scope_spans', 'instrumentationLibrarySpans', 'instrumentation_library_spans'],
  ['spans'],
];

const CONVERSATION_IDS = ['gen_ai.conversation.id', 'session.id', 'gcp.vertex.agent.session_id'];

const familyOfTrace = familyKeysOf(FORMAT);

interface Located {
  value: unknown;
  path: PropertyKey[];
}

function listKey(value: unknown, keys: string[]): string | undefined {
  return isRecord(value) ? keys.find((key) => Array.isArray(value[key])) : undefined;
}

function isSpan(record: Record<string, unknown>): boolean {
  return (
    'spanId' in record || 'span_id' in record || (isRecord(record.context) && 'span_id' in record.context)
  );
}

function spansIn(record: Record<string, unknown>): Located[] {
  const top = LEVELS.findIndex((keys) => listKey(record, keys));
  let found: Located[] = [{ value: record, path: [] }];
  for (const keys of top < 0 ? [] : LEVELS.slice(top)) {
    found = found.flatMap(({ value, path }) => {
      const key = listKey(value, keys);
      const items = key ? (value as Record<string, unknown[]>)[key] : [];
      return items?.map((item, index) => ({ value: item, path: [...path, key ?? '', index] })) ?? [];
    });
  }
  return found;
}

function split(record: Record<string, unknown>, file: string, told = new Set<string>()): (Part | Problem)[] {
  const spans = spansIn(record);
  if (spans.length === 0) return [{ file, reason: 'an OpenTelemetry export with no spans' }];
  return spans.flatMap(({ value, path }): (Part | Problem)[] => {
    const { data: span, error } = spanSchema.safeParse(value);
    if (error) return [invalid(file, 'OpenTelemetry span', error, path)];
    const part = { format: FORMAT, kind: 'span', family: familyOfTrace(span.traceId), file, data: value };
    const conversations = CONVERSATION_IDS.map((key) => span.attributes.get(key))
      .filter(isConversationId)
      .filter((id) => !told.has(`${span.traceId} ${id}`) && told.add(`${span.traceId} ${id}`));
    return [
      part,
      ...conversations.map((id) => membership(part, { id: span.traceId, start: span.start }, String(id))),
    ];
  });
}

export const otel: RecordImporter = {
  format: FORMAT,
  about: { title: 'OpenTelemetry', files: 'GenAI and OpenInference spans, as JSON' },
  recognises: (record) =>
    listKey(record, ['resourceSpans', 'resource_spans']) !== undefined ||
    spansIn(record).some(({ value }) => isRecord(value) && isSpan(value)),
  split,
  splitter() {
    const told = new Set<string>();
    return (record, file) => split(record, file, told);
  },
  makesRuns: (kind) => !isMembership(kind),
  joiner,
  partsOf: ({ raw, source_file: file }) => (isRecord(raw) ? split(raw, file ?? '').filter(isPart) : []),
};
