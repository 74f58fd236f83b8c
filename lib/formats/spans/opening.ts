import { type ChatMessage, textsOf } from '@/lib/formats/chat/messages';
import { groupBy } from '@/lib/text/order';
import { agentKey } from './operation';
import type { SpanStep } from './steps';
import type { SpanNode } from './tree';

/** The conversation as it stood when a trace began. */
export interface Opening {
  /** The trace's first step, whose agent the user spoke to. */
  step: SpanStep;
  /** What the user and the agents had said, up to the user's last words. */
  messages: ChatMessage[];
  /** Those of them in the user's role that only a prompt records, and that the program may have written. */
  unattributed: ReadonlySet<ChatMessage>;
  /** Nothing was said or done after those words, so they began this trace. */
  isFresh: boolean;
  /** They answer a question that had paused the run. */
  isAnswer: boolean;
  /** The trace records what the program was given, and not only what it made of that for a model. */
  hasEntry: boolean;
  /** The program made its prompt around a one-word argument, so it may be that nobody spoke. */
  isScripted: boolean;
}

const hasWords = (messages: readonly ChatMessage[]): boolean =>
  textsOf(messages, 'user').some((text) => !/^(null|None)$/.test(text));

/** Once a model has answered or a tool has started an agent, text in the user's role may be an agent's. */
function firstPrompt(steps: readonly SpanStep[]): ChatMessage[] {
  let ofAgent: ChatMessage[] = [];
  let firstTurn: SpanStep | undefined;
  for (const step of steps) {
    if (step.role === 'agent' && step.tool) break;
    if (step.tool) continue;
    if (firstTurn && step.turn !== firstTurn) break;
    const { input } = step.operation;
    if (step.role === 'model' && hasWords(input)) return input;
    // A team's own model, which picks a speaker, has no prompt of the user's.
    if (step.role === 'model' && !(step.isInTeam && !step.owner)) firstTurn ??= step;
    else if (hasWords(input) && ofAgent.length === 0) ofAgent = input;
  }
  return ofAgent;
}

/** What programs put around a request: a part to play, labelled slots, tags, and talk of the user, a plan or the chat itself. */
const TEMPLATE = new RegExp(
  [
    String.raw`^\s*(you are (an?|the) |(answer|given|use|using|based on|consider) (only )?the (following|question|context)\b)`,
    String.raw`^\s*(act as (an?|the) |your (job|role) is |you will (be given|receive) |below i will |for the (following|given) )`,
    String.raw`\byou are tasked with\b|\b(plan|conversation|chat|history) so far\b|\b(objective|request|query|conversation) below\b`,
    String.raw`\b(of|for|to) (this|the following) (message|chat|conversation|request|query)(:|\.[^\n]*\n)`,
    String.raw`(^|\n)[#*\[ ]*((user|customer|human|original|current|retrieved|relevant|chat|conversation)('s)? )?(question|query|request|message|input|task|objective|transcript|context|documents?|history|examples?|instructions?|user|human|customer)[*\]]*(:|\n)`,
    String.raw`<(?<tag>[a-z][\w-]*)>[^]*</\k<tag>>`,
    String.raw`\bthe (user|customer)('s (request|message|question)| (said|says|asked|asks|wrote|writes))\b`,
  ].join('|'),
  'i',
);

/** So much of each end of a text is searched for a template's marks. */
const ENDS = 2000;

export const isTemplated = (text: string): boolean =>
  TEMPLATE.test(text.length > 2 * ENDS ? `${text.slice(0, ENDS)}\n${text.slice(-ENDS)}` : text);

/**
 * A prompt does not say who wrote what. Earlier turns may be examples, and of several last messages any may be the
 * program's. So only a lone last one, in no template, is taken for the user's. `recorded`: what the run was given.
 */
function unattributedIn(messages: readonly ChatMessage[], recorded: ReadonlySet<string>): Set<ChatMessage> {
  const isLone = messages.at(-2)?.role !== 'user';
  return new Set(
    messages.filter(
      (said, at) =>
        said.role === 'user' &&
        !recorded.has(said.text) &&
        !(at === messages.length - 1 && isLone && !isTemplated(said.text)),
    ),
  );
}

function openingOf(
  nodes: readonly SpanNode[],
  steps: [SpanStep, ...SpanStep[]],
  agents: ReadonlySet<string>,
): Opening {
  const working = nodes.findIndex(({ operation: { role } }) => role === 'model' || role === 'tool');
  const entry = (working < 0 ? nodes : nodes.slice(0, working)).find(({ operation }) =>
    hasWords(operation.task),
  )?.operation;
  const prompt = firstPrompt(steps);
  const [first] = steps;
  const input = first.role === 'agent' && hasWords(first.operation.input) ? first.operation.input : undefined;
  const [argument = '', wording = ''] = [entry?.task ?? [], prompt].map((some) =>
    textsOf(some, 'user').at(-1),
  );
  const isScripted =
    Boolean(entry?.isArgument) &&
    /^\S+$/.test(argument) &&
    wording !== argument &&
    wording.includes(argument);
  const given = isScripted ? undefined : (entry?.task ?? input);
  const isUsers = ({ role, name }: ChatMessage): boolean =>
    role === 'user' && !agents.has(agentKey(name ?? ''));

  let all = prompt;
  if (given && (entry?.isAnswer || given.some(({ role }) => role === 'agent'))) all = given;
  else if (given) {
    // A template may have wrapped the user's words in retrieved text before the model saw them.
    const history = prompt.slice(0, Math.max(prompt.findLastIndex(isUsers), 0));
    all = [...history.slice(0, history.findLastIndex(({ role }) => role === 'agent') + 1), ...given];
  }
  const last = all.findLastIndex(isUsers);
  const messages = all
    .slice(0, last + 1)
    .filter((message) => isUsers(message) || (message.role === 'agent' && message.text));
  // A graph's state holds the conversation, and none of a template's examples.
  const state = nodes.find(
    ({ operation: { name, graphNode, task } }) =>
      name === graphNode && name !== '__start__' && hasWords(task),
  );
  const recorded = steps.some(({ operation }) => operation.isFromSession)
    ? messages
    : [...(given ?? []), ...(state?.operation.task ?? [])];
  return {
    step: first,
    messages,
    unattributed: unattributedIn(messages, new Set(textsOf(recorded, 'user'))),
    isFresh: all.slice(last + 1).every(({ role }) => role === 'system'),
    isAnswer: entry?.isAnswer ?? false,
    hasEntry: isScripted || given !== undefined,
    isScripted,
  };
}

/** By trace, in order. A trace that an agent's tool started has none. */
export function openingsOf(nodes: readonly SpanNode[], steps: readonly SpanStep[]): Map<string, Opening> {
  const traceOf = ({ operation }: SpanStep | SpanNode): string => operation.traceId;
  const nodesByTrace = groupBy(nodes, traceOf);
  const agents = new Set(steps.filter(({ role }) => role === 'agent').map(({ agent }) => agentKey(agent)));
  return new Map(
    [...groupBy(steps, traceOf)]
      .filter(([, [first]]) => !first.parent)
      .map(([id, own]) => [id, openingOf(nodesByTrace.get(id) ?? [], own, agents)]),
  );
}
