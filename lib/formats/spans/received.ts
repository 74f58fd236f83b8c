import { type ChatMessage, textsOf } from '@/lib/formats/chat/messages';
import type { Handoff } from '@/lib/model/events';
import { isTurn, type SpanStep } from './steps';

/** In characters: how much of earlier handoffs' prompts one may repeat. Beyond that a run would grow with the square of its length. */
const MOST_REPEATED = 8000;

/** What a receiver's recorded prompt shows of a handoff. */
export interface Received extends Pick<Handoff, 'context' | 'prompt'> {
  /** The words in the user's role that end its prompt. */
  words: string;
  /** They hold all that the sender had been told. */
  isShown: boolean;
}

const wordsIn = ({ text, answers }: ChatMessage): string[] =>
  [text, ...answers.map((answer) => answer.text)].filter(Boolean);

/** The texts in the user's role since a model last spoke, or else all. */
export function lastWordsIn(messages: readonly ChatMessage[]): string[] {
  const last = textsOf(messages.slice(messages.findLastIndex(({ role }) => role === 'agent') + 1), 'user');
  return last.length > 0 ? last : textsOf(messages, 'user').slice(-1);
}

/** What each agent's model was given when the agent began, and what it said last. */
export class Prompts {
  private readonly first = new Map<SpanStep | null, SpanStep>();
  private readonly last = new Map<SpanStep | null, string>();
  private readonly kept = new Set<ChatMessage>();

  constructor(steps: readonly SpanStep[]) {
    for (const step of steps.filter(isTurn)) {
      const { owner, operation } = step;
      const earlier = this.first.get(owner);
      // Only an inner layer's span may have the messages.
      const isSameCall =
        earlier && earlier === step.turn && textsOf(earlier.operation.input, 'user').length === 0;
      if (!earlier || isSameCall) this.first.set(owner, step);
      const text = textsOf(operation.output, 'agent').join('\n');
      if (text) this.last.set(owner, text);
    }
  }

  /** Its first prompt or, without one, what its own span says that it was given. */
  givenTo(agent: SpanStep): readonly ChatMessage[] {
    const { task, input } = agent.operation;
    const versions = [this.first.get(agent)?.operation.input ?? [], input, task];
    return versions.find((messages) => textsOf(messages, 'user').length > 0) ?? [];
  }

  replyOf(agent: SpanStep): string | null {
    return textsOf(agent.operation.output, 'agent').at(-1) ?? this.last.get(agent) ?? null;
  }

  /** `had`: what the sender had been told in the user's role. Null: nothing is recorded of what the receiver got. */
  received(receiver: SpanStep, had: readonly string[]): Received | null {
    const { input = [], isCut = false } = this.first.get(receiver)?.operation ?? {};
    const given = this.givenTo(receiver);
    // A filter may leave nothing but the instructions. That shows only where the sender's messages were recorded.
    const isPrompt =
      !isCut && input.length > 0 && (given === input || (given.length === 0 && had.length > 0));
    if (!isPrompt && given.length === 0) return null;

    const words = lastWordsIn(given).join('\n');
    const got = new Set(textsOf(given, 'user'));
    const isShared = had.length > 0 && had.every((text) => got.has(text));
    const repeated = input
      .filter((message) => message.role !== 'system' && this.kept.has(message))
      .reduce((sum, message) => wordsIn(message).reduce((more, text) => more + text.length, sum), 0);
    if (!isPrompt)
      return {
        words,
        isShown: isShared,
        context: isShared ? 'shared' : (receiver.operation.context ?? null),
      };
    if (repeated > MOST_REPEATED) return { words, isShown: isShared, context: isShared ? 'shared' : null };
    for (const message of input) this.kept.add(message);
    return {
      words,
      isShown: isShared,
      context: isShared ? 'shared' : 'isolated',
      prompt: input.flatMap(wordsIn).join('\n\n'),
    };
  }
}
