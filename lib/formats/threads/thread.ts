import { wordsOfAnswer } from '@/lib/formats/claude-code/words';
import { recordsIn, stringOf } from '@/lib/formats/payload';
import type { RunEventInput } from '@/lib/model/events';

type EventOf<Type> = Extract<RunEventInput, { type: Type }>;
type Handoff = EventOf<'handoff'>;

interface Common extends Pick<Handoff, 'reasoning' | 'tokens' | 'images'> {
  /** Must not change as the source grows. A repeat within a thread is numbered. */
  id: string;
  /** In milliseconds. NaN: unknown. */
  time: number;
  /** A forked session may have copied it from its origin. */
  mayBeInherited?: boolean;
  /** The name under which a call or message is shown, if it is not the thread's own agent's. */
  by?: string;
}

export type IdAndTime = Pick<Common, 'id' | 'time'>;
export type Said = { type: 'message' } & Pick<EventOf<'message'>, 'role' | 'kind' | 'text'>;
export type Called = Omit<EventOf<'call'>, 'agent' | keyof Common>;
export type Spawned = {
  type: 'spawn';
  /** By which the new agent's thread is found, and later steps name it. */
  addresses: string[];
  name: string;
} & Pick<Handoff, 'to_type' | 'text' | 'prompt' | 'context' | 'hint'>;

/** What one agent heard or did. Other agents appear by their address in the source, and are named later. */
export type ThreadStep = Common &
  (
    | Said
    | Called
    | Spawned
    | ({ type: 'compaction' } & Pick<Handoff, 'text' | 'attachment' | 'context'>)
    | { type: 'send'; to: string; text: string | null }
    // An `echo` may repeat an earlier report. A `note` counts even where no report is due.
    | { type: 'report'; from: string; text: string | null; hint?: string | null; sort?: 'echo' | 'note' }
    | { type: 'rewind'; turns: number }
  );

/** One agent's own record. */
export interface Thread {
  id: string;
  /** Besides its id. */
  address?: string | null;
  /** The id of the thread that started it. */
  parent?: string | null;
  name: string;
  steps: ThreadStep[];
  /** The agent did, or may have done, more than these steps show. */
  isPartial?: boolean;
}

export const notice = (text: string, kind?: Said['kind']): Said => ({
  type: 'message',
  role: 'system',
  text,
  ...(kind && { kind }),
});

export const isAgentsOwn = (step: ThreadStep): boolean =>
  step.type === 'message' ? step.role === 'agent' : ['call', 'spawn', 'send'].includes(step.type);

/** Gives a response's reasoning and tokens to the first of its steps. */
export function withResponse(steps: ThreadStep[], { reasoning, tokens }: Partial<Common>): ThreadStep[] {
  const first = steps.find(isAgentsOwn);
  if (first) Object.assign(first, reasoning && { reasoning }, tokens && { tokens });
  return steps;
}

/** What the user picked or wrote in answer to one of the model's questions. */
export function wordsOfAnswers(question: unknown, answers: unknown, options: unknown): Said[] {
  const offered = recordsIn(options).map(({ label, description }) => ({
    label: stringOf(label) ?? '',
    description: stringOf(description) ?? '',
  }));
  return (Array.isArray(answers) ? answers : [])
    .flatMap((answer) => stringOf(answer)?.replace(/^user_note: /, '') ?? [])
    .flatMap((answer) => wordsOfAnswer(stringOf(question) ?? '', answer, offered))
    .filter((words) => words.type === 'message');
}
