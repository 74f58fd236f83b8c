import { textOf } from '@/lib/formats/payload';
import type { Invocation } from './calls';
import { type Turn, USER, wordsOf } from './turns';
import { storesAnswer } from './unseen';

/** How many agents may run side by side and still be told from the one before them. */
const MOST_SIBLINGS = 200;

/** Sub-agents of a ParallelAgent, and a workflow's parallel nodes, have branches of which neither continues the other. */
function areSiblings({ branch: a }: Turn, { branch: b }: Turn): boolean {
  return a !== null && b !== null && !`${a}.`.startsWith(`${b}.`) && !`${b}.`.startsWith(`${a}.`);
}

/** Finds the steps of workflows and of sequential, parallel and loop agents, which a session shows only as a change of author. */
export class Steps {
  /** Agents that began beside others, with nothing to show who started them. */
  readonly unlinked = new Set<string>();
  /** Of each agent at work since the user spoke, its last turn. The latest comes last. */
  private speakers: Turn[] = [];
  private handedTo: string | null = null;
  /** What a workflow's last node passed on, or the next was given. */
  private passed: string | null = null;

  /** A transfer says itself who goes on. */
  noteTransfer(to: string): void {
    this.handedTo = to;
  }

  /** The handoffs with which this turn's author got the work, if it is the next step: one from each branch that it joins. */
  next(turn: Turn): Invocation[] {
    const { author, content, time, nodeInfo, invocationId, output } = turn;
    const { own } = wordsOf(turn);
    if (author === USER) {
      if (turn.isNodeInput) this.passed = own;
      else if (own) [this.speakers, this.passed] = [[], own];
      return [];
    }
    const given = this.passed;
    if (output !== null || (own && nodeInfo)) this.passed = textOf(output) ?? own;
    // A callback or a workflow's function writes events without content.
    if (content.parts.length === 0) return [];

    const earlier = this.speakers.filter((other) => other.invocationId === invocationId);
    const before = earlier.findLast((other) => !areSiblings(other, turn));
    const isHanded = this.handedTo === author;
    if (isHanded) this.handedTo = null;
    this.speakers = [...earlier.filter((other) => other.author !== author).slice(-MOST_SIBLINGS), turn];
    // The sender of a transfer may still have its tools' answers to write.
    const isAnswer = content.parts.every(({ functionResponse }) => functionResponse);
    if (!before && earlier.length > 0 && !isHanded) this.unlinked.add(author);
    if (!before || before.author === author || isHanded || isAnswer) return [];

    const fed = earlier.filter((other) => !areSiblings(other, turn) && other.author !== author);
    const ends = fed.filter((other, at) => fed.slice(at + 1).every((later) => areSiblings(other, later)));
    return ends.map((sender) => {
      const step = { type: 'handoff', time, from: sender.author, to: author } as const;
      // A workflow's node sees only its input. The agents inside a node share its path.
      const isNode = nodeInfo?.path && nodeInfo.path !== sender.nodeInfo?.path;
      if (isNode) return { ...step, text: given, context: 'isolated' };
      // Steps that pass their replies through the state are often set to see nothing else.
      const isStored = storesAnswer(sender, wordsOf(sender).own);
      return { ...step, text: '', ...(!isStored && { context: 'shared', context_assumed: true }) };
    });
  }
}
