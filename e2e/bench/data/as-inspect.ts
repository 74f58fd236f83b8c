import type { RunEvent } from '@/lib/model/events';
import type { Run } from '@/lib/model/run';

const CREATED = '2027-01-15T08:00:00+00:00';

function eventOf(event: RunEvent, seq: number, model: string | null): object {
  const common = { uuid: `event-${seq}`, timestamp: CREATED, working_start: event.time ?? seq };
  if (event.type === 'call') {
    const call = { id: `call-${seq}`, function: event.tool, arguments: event.args, result: event.result };
    return { ...common, ...call, event: 'tool', type: 'function', events: [] };
  }
  const message = { role: 'assistant', content: 'text' in event ? event.text : '' };
  const output = { model, choices: [{ message, stop_reason: 'stop' }] };
  return { ...common, event: 'model', model, input: [], tools: [], tool_choice: 'auto', config: {}, output };
}

/** The run as an Inspect log of one sample, in the JSON format, which needs no range requests. */
export function asInspectLog({ task, model, request, events }: Run): { log: object; listing: object } {
  const ids = {
    eval_id: 'generated',
    run_id: 'generated',
    task_id: 'generated',
    task,
    task_version: 0,
    model,
  };
  const sample = { id: 1, epoch: 1, input: request, target: '', scores: {}, metadata: {}, store: {} };
  const log = {
    version: 2,
    status: 'success',
    eval: {
      ...ids,
      created: CREATED,
      task_args: {},
      model_args: {},
      dataset: { samples: 1, sample_ids: [1] },
      config: { epochs: 1 },
      packages: {},
    },
    plan: { name: 'plan', steps: [], config: {} },
    results: { total_samples: 1, completed_samples: 1, scores: [] },
    stats: { started_at: CREATED, completed_at: CREATED, model_usage: {} },
    samples: [
      {
        ...sample,
        messages: [{ role: 'user', content: request }],
        output: { model, choices: [] },
        events: events.map((event, seq) => eventOf(event, seq, model)),
        model_usage: {},
        attachments: {},
      },
    ],
  };
  return {
    log,
    listing: { ...ids, version: 2, status: 'success', started_at: CREATED, completed_at: CREATED },
  };
}
