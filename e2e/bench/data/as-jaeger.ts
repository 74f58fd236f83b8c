import type { Run } from '@/lib/model/run';

const START = 1_800_000_000e6;
const traceID = '00000000000000000000000000000001';

const spanId = (seq: number): string => (seq + 2).toString(16).padStart(16, '0');

/** The run as Jaeger's JSON: a span for each event, under the delegation that it happened in, with its text as tags. */
export function asJaeger(run: Run): object {
  const processes: Record<string, object> = {};
  const open: { spanID: string; startTime: number; duration: number }[] = [];

  function span(seq: number, agent: string, operationName: string, fields: object): (typeof open)[number] {
    processes[agent] = { serviceName: agent, tags: [] };
    const startTime = START + (seq + 1) * 1e6;
    for (const parent of open) parent.duration = startTime + 1e6 - parent.startTime;
    const references = open.slice(-1).map(({ spanID }) => ({ refType: 'CHILD_OF', traceID, spanID }));
    const tags = Object.entries(fields).map(([key, value]) => ({ key, type: 'string', value }));
    const place = { traceID, spanID: spanId(seq), processID: agent, references };
    const made = { ...place, startTime, duration: 1e6, operationName, tags, logs: [] };
    return made;
  }

  const root = span(-1, 'Lead', 'run', { request: run.request });
  open.push(root);
  const spans = run.events.map((event, seq) => {
    if (event.type === 'call')
      return span(seq, event.agent, event.tool, { args: JSON.stringify(event.args), result: event.result });
    if (event.type !== 'handoff') throw new Error(`No span is defined for a ${event.type}.`);
    const made = span(seq, event.from, `${event.kind} to ${event.to}`, { text: event.text });
    if (event.kind === 'delegation') open.push(made);
    else open.pop();
    return made;
  });
  return { data: [{ traceID, spans: [root, ...spans], processes }] };
}
