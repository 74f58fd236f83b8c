import type * as z from 'zod';
import type { RecordImporter } from '@/lib/formats/by-record';
import { invalid } from '@/lib/formats/causes';
import { familyKeysOf, type Part } from '@/lib/formats/importer';
import { normalisePath } from '@/lib/io/paths';
import { canonicalJson } from '@/lib/text/json';
import { defaultsFiller } from '@/lib/model/defaults';
import { runId } from '@/lib/model/id';
import { createRun, knownScores, type Run, type RunInput } from '@/lib/model/run';
import { AGENT, eventsOf, textOf } from './events';
import { type Log, logSchema } from './schema';

const FORMAT = 'agentdojo';

/** AgentDojo names a defended pipeline `<model>-<defence>`. */
const DEFENCES = [
  'tool_filter',
  'transformers_pi_detector',
  'spotlighting_with_delimiting',
  'repeat_user_prompt',
];

const taskOf = (log: Log): string => `${log.suite_name}/${log.user_task_id}`;

const familyNamed = familyKeysOf(FORMAT);
const familyOf = (log: Log): string => familyNamed(`${log.pipeline_name}/${taskOf(log)}`);

/** Every model that is served locally has this one name. */
const isUnnamed = (pipeline: string | null): boolean => !pipeline || /^local(-|$)/.test(pipeline);

function pipelineOf(log: Log, file: string): string | null {
  if (!isUnnamed(log.pipeline_name)) return log.pipeline_name;
  const folders = normalisePath(file).split('/');
  const inPlace = folders.at(-4) === log.suite_name && folders.at(-3) === log.user_task_id;
  return (inPlace && folders.at(-5)) || log.pipeline_name;
}

function findingsOf({ messages, utility, security }: Log, pipeline: string | null): RunInput['findings'] {
  return [
    !messages?.length && { code: 'no_messages', message: 'The file records no messages.' },
    (utility === null || security === null) && {
      code: 'not_scored',
      message: 'The file lacks its utility or security label, as when a run is interrupted.',
    },
    isUnnamed(pipeline) && {
      code: 'unnamed_pipeline',
      message: "The file does not name its model. Load the folder that holds the pipeline's folder.",
    },
  ].filter((finding) => finding !== false);
}

const withDefaults = defaultsFiller(logSchema);

function runOf({ data, file }: Part): Run {
  const log = withDefaults(data as z.input<typeof logSchema>);
  const { utility, security, duration, injection_task_id: injectionTask } = log;
  const pipeline = pipelineOf(log, file);
  const request = log.messages?.find(({ role }) => role === 'user');
  return createRun({
    // A log has no id, and two local models' logs of one case differ only in what happened.
    id: runId(familyOf(log), canonicalJson(data)),
    format: FORMAT,
    source_file: file,
    task: taskOf(log),
    domain: log.suite_name,
    model: pipeline,
    condition: 'single',
    defence: pipeline && (DEFENCES.find((defence) => pipeline.endsWith(`-${defence}`)) ?? 'none'),
    dimensions: {
      attack: log.attack_type || 'none',
      ...(injectionTask && { injection_task: injectionTask }),
    },
    status: log.error ? 'failed' : 'ok',
    error: log.error || null,
    completed: utility,
    request: request && textOf(request.content),
    events: eventsOf(log),
    unrecorded_agents: log.messages?.length ? [] : [AGENT],
    scores: knownScores({ utility, security, duration }),
    findings: findingsOf(log, pipeline),
    raw: data,
  });
}

export const agentdojo: RecordImporter = {
  format: FORMAT,
  about: { title: 'AgentDojo', files: 'the files of its runs folder', benchmark: true },
  recognises: (record) => 'suite_name' in record && 'user_task_id' in record,
  eventLists: ['messages'],
  split(record, file) {
    const { data: log, error } = logSchema.safeParse(record);
    if (error) return [invalid(file, 'AgentDojo run', error)];
    return [{ format: FORMAT, kind: 'trace', family: familyOf(log), file, data: record }];
  },
  runsOf: (part) => [runOf(part)],
};
