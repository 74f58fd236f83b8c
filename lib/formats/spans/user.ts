import { type ChatMessage, textsOf } from '@/lib/formats/chat/messages';
import { type Delegation, quotes } from './handoffs';
import type { Opening } from './opening';
import { USER_PROXY } from './producers/autogen';
import type { Step } from './steps';

/** Tells what the user newly said from the history that every prompt resends, and from others' words in the user's role. */
export class UserTurns {
  /** Every text that a prompt has had in the user's role. */
  private readonly seen = new Set<string>();
  /** A turn is known by the reply before it, since a user may say "yes" twice. */
  private readonly answered = new Map<string, Set<string>>();
  /** The agents that talk with the user: those that were spoken to, and those that were handed their conversation. */
  private readonly facingUser = new Set<string>();
  private lastReply: string | null = null;
  private lastResult: string | null = null;

  noteReply(text: string): void {
    this.lastReply = text;
  }

  noteResult(text: string | null): void {
    this.lastResult = text;
  }

  noteHandoff({ from, to, context }: Delegation): void {
    if (context === 'shared' && this.facingUser.has(from)) this.facingUser.add(to);
    else if (context === 'isolated') this.facingUser.delete(to);
  }

  /** What is new when a trace begins. Only the first trace's history is new as a whole. */
  opening({ step, messages, isFresh }: Opening, isFirst: boolean): ChatMessage[] {
    this.facingUser.add(step.agent);
    const lastAgent = messages.findLastIndex(({ role }) => role === 'agent');
    const reply = messages[lastAgent]?.text;
    const news = messages.filter(({ role, text }, index) => {
      const isTurn = isFresh && index > lastAgent && (reply === undefined || this.isNewAfter(reply, text));
      return isTurn || isFirst || (role === 'user' && !this.seen.has(text));
    });
    for (const text of textsOf(messages, 'user')) this.seen.add(text);
    return news;
  }

  /** What the user added to a prompt in the middle of a trace. */
  within({ agent, owner, operation: { input } }: Step, isFirstOfTrace: boolean): ChatMessage[] {
    const lastAgent = input.findLastIndex(({ role }) => role === 'agent');
    const reply = input[lastAgent];
    const trailing = input.slice(lastAgent + 1).filter(({ role, text }) => role === 'user' && text);
    const news = trailing.filter(({ name, text }) => {
      if (name !== null && USER_PROXY.test(name)) return !this.seen.has(text);
      // A further word from the user follows an answer, not a call.
      if (!reply || reply.requests.length > 0 || !this.isNewAfter(reply.text, text)) return false;
      const isEcho = quotes(text, this.lastReply) || quotes(text, this.lastResult);
      return this.facingUser.has(agent) && !owner?.tool && !owner?.isInTeam && !isEcho;
    });
    for (const text of textsOf(input, 'user')) this.seen.add(text);
    return isFirstOfTrace ? [] : news;
  }

  private isNewAfter(reply: string, text: string): boolean {
    const texts = this.answered.get(reply) ?? new Set();
    this.answered.set(reply, texts);
    return texts.size < texts.add(text).size;
  }
}
