import * as z from 'zod';
import type { RunEventInput } from '@/lib/model/events';
import { lenient } from '@/lib/model/fields';
import { familyKey, runId } from '@/lib/model/id';
import { createRun, type Run } from '@/lib/model/run';
import type { RecordImporter } from './by-record';
import { invalid } from './causes';
import type { Part } from './importer';

const FORMAT = 'who-and-when';
const AUTHORS = 'Zhang, Yin et al. (Who&When, 2025)';

const stepSchema = z.object({ content: z.string().nullable(), role: z.string(), name: z.string().nullish() });
const logSchema = z.object({
  question: z.string(),
  question_ID: lenient(z.string()),
  ground_truth: z.unknown().optional(),
  history: z.array(stepSchema),
  system_prompt: lenient(z.record(z.string(), z.string())),
  is_correct: lenient(z.boolean()),
  is_corrected: lenient(z.boolean()),
  mistake_agent: lenient(z.string()),
  mistake_step: z.union([z.string().regex(/^\s*\d+\s*$/, 'not the number of a step'), z.int()]).nullish(),
  mistake_reason: lenient(z.string()),
});

type Log = z.infer<typeof logSchema>;

const keyOf = (step: number): string => `step ${step}`;

/** Magentic-One's log, in which the role is such as "Orchestrator (-> WebSurfer)". */
function eventsOfMagenticOne({ history }: Log): RunEventInput[] {
  const speakers = history.map(({ role }) => /^([^]*?)(?: \((?:-> (.+)|.*)\))?$/.exec(role) ?? []);
  const lead = speakers.find(([, name]) => name !== 'human')?.[1];
  const waiting = new Map<string, string>();
  return history.map(({ content }, step): RunEventInput => {
    const [, agent = '', to] = speakers[step] ?? [];
    const common = { id: keyOf(step), text: content ?? '' };
    if (agent === 'human') return { ...common, type: 'message', role: 'user', agent: lead };
    if (to) {
      waiting.set(to, agent);
      return { ...common, type: 'handoff', from: agent, to, context: 'shared' };
    }
    const sender = waiting.get(agent);
    waiting.delete(agent);
    return sender
      ? { ...common, type: 'handoff', kind: 'return', from: agent, to: sender }
      : { ...common, type: 'message', role: 'agent', agent };
  });
}

/** A group chat, in which turns pass without any delegation. Its first step is a manager's brief, not the user's words. */
function eventsOfGroup({ history, question, system_prompt }: Log): RunEventInput[] {
  let agent = history[0]?.name;
  return [
    { type: 'message', id: 'question', role: 'user', agent, text: question },
    ...Object.entries(system_prompt ?? {}).map(([name, text]): RunEventInput => ({
      type: 'message',
      id: `prompt ${name}`,
      role: 'system',
      agent: name,
      text,
    })),
    ...history.map(({ name, content }, step): RunEventInput => {
      const common = { type: 'message', id: keyOf(step), text: content ?? '' } as const;
      if (name === 'Computer_terminal') return { ...common, role: 'system', kind: 'output', agent };
      agent = name;
      return { ...common, role: step === 0 ? 'system' : 'agent', agent };
    }),
  ];
}

/** The two sets share their questions. Their folders are told by the content, since a file may come without its folder. */
function identityOf({ history, question, question_ID }: Log): { set: string; family: string; id: string } {
  const set = history.some(({ name }) => name) ? 'Algorithm-Generated' : 'Hand-Crafted';
  const family = familyKey(FORMAT, question_ID ?? question);
  return { set, family, id: runId(family, [set, question_ID, question]) };
}

function runsOf({ file, data }: Part): Run[] {
  const log = data as Log;
  const { set, id } = identityOf(log);
  const events = set === 'Hand-Crafted' ? eventsOfMagenticOne(log) : eventsOfGroup(log);
  const step = log.mistake_step ?? null;
  const mistake = {
    agent: log.mistake_agent,
    event: step === null ? null : keyOf(Number(step)),
    reasoning: log.mistake_reason,
  };
  const speakers = events.flatMap((event) =>
    event.type === 'handoff' && !event.kind
      ? event.to
      : (event.type === 'message' && event.kind && event.agent) || [],
  );
  return [
    createRun({
      id,
      format: FORMAT,
      source_file: file,
      task: log.question.trim().replace(/\s+/g, ' '),
      condition: set,
      completed: log.is_correct ?? log.is_corrected,
      request: log.question,
      events,
      // They browse and run code, and the logs have no calls.
      unrecorded_agents: [...new Set(speakers)],
      labels: (mistake.agent ?? mistake.event) ? [{ source: 'truth', name: AUTHORS, mistake }] : [],
      raw: { question_ID: log.question_ID, ground_truth: log.ground_truth ?? null },
    }),
  ];
}

export const whoAndWhen: RecordImporter = {
  format: FORMAT,
  about: { title: 'Who&When', files: 'the files of its two folders' },
  recognises: (record) => 'history' in record && ('mistake_agent' in record || 'question_ID' in record),
  eventLists: ['history'],
  split(record, file) {
    const { data, error } = logSchema.safeParse(record);
    if (error) return [invalid(file, 'Who&When log', error)];
    return [{ format: FORMAT, kind: 'trace', family: identityOf(data).family, file, data }];
  },
  runsOf,
};
