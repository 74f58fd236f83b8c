import { type Fields, recordsIn } from '@/lib/formats/payload';
import type { Called, Spawned, Thread, ThreadStep } from '@/lib/formats/threads/thread';
import { textIn, textOfAll } from './calls';

type Compaction = Extract<ThreadStep, { type: 'compaction' }>;
export type Report = Extract<ThreadStep, { type: 'report' }>;

/** An agent, while its events are read. */
export interface Agent {
  thread: Thread;
  /** These wait for the agent's next prompt, which shows what it was really given. */
  spawn?: Spawned;
  compaction?: Compaction;
  reports?: Report[];
  /** Its latest prompt, or at first its sender's. */
  prompt?: Fields[];
  /** Its latest reasoning and tokens, until a step carries them. */
  response?: Pick<ThreadStep, 'reasoning' | 'tokens'>;
  /** The calls of its latest response that nothing answers. */
  unanswered?: Called[];
  lastWords?: string;
}

const SUMMARY = '[CONTEXT COMPACTION SUMMARY]';
const FILTERED = 'Its last words were kept from the agent that it returned to.';

/** Completes the steps that waited for this prompt. Returns the summaries in it, which those steps now show. */
export function settle(agent: Agent, prompt: Fields[]): Fields[] {
  const { spawn, compaction, reports = [], prompt: before = [] } = agent;
  Object.assign(agent, { spawn: undefined, compaction: undefined, reports: undefined, prompt });
  const whole = spawn || reports.length > 0 ? textOfAll(prompt) : '';
  if (spawn && prompt.length > 0) {
    spawn.prompt = whole;
    // A handoff's input filter may have taken away some of the conversation, or all of it.
    const said = spawn.context === 'shared' ? before.filter(({ role }) => role === 'user') : [];
    const kept = said.filter(({ content }) => whole.includes(textIn(content)));
    if (kept.length < said.length) spawn.context = kept.length > 0 ? null : 'isolated';
  }
  for (const report of compaction || prompt.length === 0 ? [] : reports)
    if (!whole.includes(report.text?.trim() ?? '')) Object.assign(report, { text: null, hint: FILTERED });
  if (!compaction) return [];

  const summaries = prompt.filter(({ content }) => textIn(content).startsWith(SUMMARY));
  // A provider's own summary cannot be read.
  const isOpaque = prompt.some(({ content }) => recordsIn(content).some(({ type }) => type === 'data'));
  compaction.text = isOpaque || prompt.length === 0 ? null : textOfAll(summaries);
  compaction.attachment = textOfAll(prompt.filter((one) => !summaries.includes(one))) || null;
  return summaries;
}
