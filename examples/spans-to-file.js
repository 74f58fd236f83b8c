// Import this before your ADK agents start, to append their spans to spans.jsonl. It needs @opentelemetry/otlp-transformer.
import { appendFileSync } from 'node:fs';
import { maybeSetOtelProviders } from '@google/adk';
import { JsonTraceSerializer } from '@opentelemetry/otlp-transformer';

const toFile = {
  onStart() {},
  onEnd(span) {
    const request = new TextDecoder().decode(JsonTraceSerializer.serializeRequest([span]));
    appendFileSync('spans.jsonl', `${request}\n`);
  },
  async forceFlush() {},
  async shutdown() {},
};
maybeSetOtelProviders([{ spanProcessors: [toFile] }]);
