import { type ChatMessage, textsOf } from '@/lib/formats/chat/messages';
import { asText, decoded, fieldsOf } from '@/lib/formats/payload';
import { isRecord } from '@/lib/text/json';
import { type Delegation, quotes } from './handoffs';
import { isTemplated, type Opening } from './opening';
import type { ToolCall } from './operation';
import { USER_PROXY } from './producers/autogen';
import type { SpanStep } from './steps';

/** A message in the user's role, or one of an agent's from before the trace. */
export interface Turn {
  said: ChatMessage;
  /** False: the program may have written it. */
  isSure: boolean;
  /** It stands where the user's words would, and yet nothing shows that they are. */
  isUnattributed?: boolean;
}

const QUESTION = /[?？؟][^\n]{0,80}\s*$/;
const CALL_IN_WORDS = /\bAction( Input)?: ?\S|<(code|tool_call|function_calls?)>/;

/** The tools with which the Claude Agent SDK, Strands, smolagents, LangChain and most programs put a question to the person. */
const ASKING =
  /^(AskUserQuestion|handoff_to_user|human|(ask|consult)_?(the_)?(user|human)(_\w+)?|((get|request)_)?(user|human)_(input|approval|confirmation|assistance))$/i;

/** What the user answered, if this call asked them. */
export function answerIn({ tool, result, succeeded }: ToolCall): string | null {
  if (!ASKING.test(tool) || !result || succeeded === false) return null;
  const { answers } = fieldsOf(decoded(result));
  if (isRecord(answers)) return Object.values(answers).map(asText).join('\n');
  // Strands may also end its turn with the question, which then has no answer yet.
  return tool === 'handoff_to_user' ? (/^User response received: ([^]*)/.exec(result)?.[1] ?? null) : result;
}

/** Tells what the user newly said from the history that every prompt resends, and from others' words in the user's role. */
export class UserTurns {
  /** Every text that a prompt has had in the user's role. */
  private readonly seen = new Set<string>();
  /** A turn is known by the reply before it, since a user may say "yes" twice. */
  private readonly answered = new Map<string, Set<string>>();
  /** The agents that talk with the user: those that were spoken to, and those that were handed their conversation. */
  private readonly facingUser = new Set<string>();
  /** The agent spans that have had a prompt. */
  private readonly underWay = new Set<SpanStep>();
  /** The agents that were handed work, and have had no prompt since. */
  private readonly handedTo = new Set<string>();
  private readonly tracesWithEntry = new Set<string>();
  private readonly scriptedTraces = new Set<string>();
  private lastReply: string | null = null;
  private lastResult: string | null = null;

  noteReply(text: string): void {
    this.lastReply = text;
  }

  noteResult(text: string | null): void {
    this.lastResult = text;
  }

  noteHandoff({ from, to, context }: Delegation): void {
    this.handedTo.add(to);
    if (context === 'shared' && this.facingUser.has(from)) this.facingUser.add(to);
    else if (context === 'isolated') this.facingUser.delete(to);
  }

  /** What is new when a trace begins. Only the history of a thread's first trace is new as a whole. */
  opening(
    { step, messages, unattributed, isFresh, hasEntry, isScripted }: Opening,
    isFirst: boolean,
  ): Turn[] {
    this.facingUser.add(step.agent);
    if (isScripted) this.scriptedTraces.add(step.operation.traceId);
    if (hasEntry) this.tracesWithEntry.add(step.operation.traceId);
    const lastAgent = messages.findLastIndex(({ role }) => role === 'agent');
    const reply = messages[lastAgent]?.text;
    const known = messages.findIndex(({ role, text }) => role === 'user' && this.seen.has(text));
    const news = messages.flatMap((said, index) => {
      const { role, text } = said;
      const isTurn = isFresh && index > lastAgent && (reply === undefined || this.isNewAfter(reply, text));
      if (!isTurn && !isFirst && (role !== 'user' || this.seen.has(text))) return [];
      // What follows a call that a model made in words is its result, unless the trace shows a new task.
      const before = messages[index - 1];
      const isResult = !hasEntry && before?.role === 'agent' && CALL_IN_WORDS.test(before.text);
      if ((isScripted || isResult) && role === 'user') return { said, isSure: false };
      // A turn of a trace that is not loaded comes after known ones. A summary stands in their place.
      const isLast = index === messages.length - 1 || (hasEntry && index > lastAgent);
      const follows = known >= 0 && known < index;
      if (unattributed.has(said) && (isFirst || index > lastAgent || !follows))
        return { said, isSure: false, isUnattributed: true };
      return { said, isSure: isFirst || (isFresh && isLast) || follows };
    });
    for (const text of textsOf(messages, 'user')) this.seen.add(text);
    return news;
  }

  /** What was added to a prompt in the user's role, in the middle of a trace. */
  within(step: SpanStep, isFirstOfTrace: boolean): Turn[] {
    const { agent, owner, operation } = step;
    const { input } = operation;
    const lastAgent = input.findLastIndex(({ role }) => role === 'agent');
    const reply = input[lastAgent];
    const trailing = input.slice(lastAgent + 1).filter(({ role, text }) => role === 'user' && text);
    const isUnderWay = owner !== null && this.underWay.has(owner);
    const news = trailing.flatMap((said) => {
      const { name, text } = said;
      if (name !== null && USER_PROXY.test(name)) return this.seen.has(text) ? [] : { said, isSure: true };
      // A further word from the user follows an answer, not a call.
      if (!reply || reply.requests.length > 0 || !this.isNewAfter(reply.text, text)) return [];
      if (owner?.tool || quotes(text, this.lastReply) || quotes(text, this.lastResult)) return [];
      // What any other agent begins with is its brief.
      if (!this.facingUser.has(agent) || owner?.isInTeam)
        return isUnderWay && !this.seen.has(text) ? { said, isSure: false } : [];
      const isSure = !isUnderWay && this.isFromOutside(step, text, reply.text);
      const isInDoubt = !owner && (trailing.length > 1 || isTemplated(text));
      return isSure && isInDoubt ? { said, isSure: false, isUnattributed: true } : { said, isSure };
    });
    for (const text of textsOf(input, 'user')) this.seen.add(text);
    // An outer layer's span of the same call may have no messages.
    if (owner && step.role === 'model' && input.length > 0) this.underWay.add(owner);
    if (input.length > 0) this.handedTo.delete(agent);
    return isFirstOfTrace ? [] : news;
  }

  /** Whether the text came with a new call of the outermost agent. Where there is none, only a question shows that a person was asked. */
  private isFromOutside(step: SpanStep, text: string, reply: string): boolean {
    if (this.scriptedTraces.has(step.operation.traceId)) return false;
    const outermost = step.role === 'agent' ? step : step.owner;
    if (!outermost) return !this.tracesWithEntry.has(step.operation.traceId) && QUESTION.test(reply);
    const { task, input } = outermost.operation;
    const given = textsOf([...task, ...input], 'user');
    return !outermost.owner && !this.handedTo.has(step.agent) && (given.length === 0 || given.includes(text));
  }

  private isNewAfter(reply: string, text: string): boolean {
    const texts = this.answered.get(reply) ?? new Set();
    this.answered.set(reply, texts);
    return texts.size < texts.add(text).size;
  }
}
