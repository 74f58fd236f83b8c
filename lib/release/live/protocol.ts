// What `hoplens open` and its page say to each other about a release that changes. Both come from one build.
import type { Value } from '@/lib/sql/facts/coded-rows';
import type { TableName } from '@/lib/sql/facts/schema';

/** In the release's folder. Each takes `since`, the revision that the page has, and the second also `until`. */
export const STATUS_FILE = 'status.json';
export const CHANGES_FILE = 'changes.json';

export const manifestFileOf = (revision: string): string => `manifest-${revision}.json`;

export interface LiveStatus {
  /** Null until the files have been read once. */
  revision: string | null;
  /** Of that first reading, from 0 to 1. */
  share: number;
  isCollecting: boolean;
  runs: number;
  /** The first finding about something that has arrived and belongs to no run. */
  unmatched: string | null;
  /** The ids and aliases of the runs that have come, changed or gone. Null: any may have. */
  changed: string[] | null;
}

/** `CodedRows` as JSON. */
export interface JsonRows {
  values: Value[];
  tables: Partial<Record<TableName, number[]>>;
}

export interface LiveChanges {
  /** The page's revision is not known, so these are all the rows. */
  isWhole: boolean;
  /** Runs whose rows are to go: those that have gone, and those in `rows`. */
  outdated: string[];
  /** `rows` has all the findings that belong to no run. */
  hasUnmatched: boolean;
  rows: JsonRows[];
}

/** The shell lines that point any OpenTelemetry SDK at the receiver. */
export function exporterSettings(url: string): string {
  return Object.entries({
    OTEL_EXPORTER_OTLP_ENDPOINT: new URL(url).origin,
    OTEL_EXPORTER_OTLP_PROTOCOL: 'http/protobuf',
    OTEL_TRACES_EXPORTER: 'otlp',
    OTEL_LOGS_EXPORTER: 'otlp',
    OTEL_METRICS_EXPORTER: 'none',
    // An SDK would otherwise hold spans back for five seconds. Messages in log records should come before their spans.
    OTEL_BSP_SCHEDULE_DELAY: 500,
    OTEL_BLRP_SCHEDULE_DELAY: 100,
    // Some instrumentations write attributes or an event for each message, and an SDK would keep only 128 of either.
    OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT: 100_000,
    OTEL_SPAN_EVENT_COUNT_LIMIT: 100_000,
    // OpenTelemetry's own instrumentations of agents take no `true` here, and would record no message.
    OTEL_SEMCONV_STABILITY_OPT_IN: 'gen_ai_latest_experimental',
    OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT: 'SPAN_ONLY',
  })
    .map(([name, value]) => `export ${name}=${value}\n`)
    .join('');
}
