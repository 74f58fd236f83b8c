import { subAgentOf } from '@/lib/formats/chat/harness';
import { type Fields, fieldsOf } from '@/lib/formats/payload';
import { unlinkedAgents } from '@/lib/formats/spans/gaps';
import type { RunEventInput } from '@/lib/model/events';
import type { Finding } from '@/lib/model/run';
import { groupBy } from '@/lib/text/order';
import { textIn } from './calls';
import { callsIn, type Conversation, Conversations, type Opener } from './conversations';
import { isDecision, type Lookups, lookupsOf } from './lookups';
import type { Sample } from './sample';
import { agentsOfSpans } from './spans';

const INFERRED =
  'The log does not record who started this conversation. Its sender is inferred, and may be the same agent starting afresh.';
const SENDER_INFERRED = {
  code: 'sender_inferred',
  message: 'A conversation with calls of its own has no span, and nothing records who started it.',
  seq: null,
};
export const UNSEEN = {
  code: 'hidden_calls',
  message: 'A call started a sub-agent whose model calls are not in the log.',
  seq: null,
};
const SYSTEM_CHANGED = {
  code: 'unlinked_agents',
  message:
    'The system prompt changes within one conversation. If another agent took over there, that handoff is missing, and its calls are shown under the first.',
  seq: null,
};

/** How a conversation is shown. With neither `span` nor `by`, it is its span's own agent. */
interface Role {
  /** Of an agent of its own: the id of the span that it is given, and the events that begin it. */
  span?: string;
  begin?: Fields[];
  /** The name of a conversation that only talks, as one that writes a title does. */
  by?: string;
}

const acts = ({ turns }: Conversation): boolean => turns.some((turn) => callsIn(turn).length > 0);
const lastWordsOf = ({ turns }: Conversation): string =>
  textIn(fieldsOf(turns.at(-1)?.message).content).trim();

/** The sample's events, with spans for the agents that have none, and without what approvers asked. */
export function withHiddenAgents(sample: Sample): { events: Fields[]; findings: Finding[] } {
  const lookups = lookupsOf(sample);
  const { events, owners, groups } = sorted(sample.events, lookups);
  const roles = new Map<Conversation | undefined, Role>();
  for (const group of groups) cast(group, roles, lookups);

  const spanned = events.flatMap((event, at): Fields[] => {
    // A tool's spans begin just before its event.
    const isToolSpan = event.event === 'span_begin' && (event.type === 'tool' || event.type === 'handoff');
    const owner = owners.get(
      isToolSpan ? events.slice(at, at + 3).find((one) => one.event === 'tool') : event,
    );
    const { span, begin = [], by } = roles.get(owner) ?? {};
    if (by && event.event === 'model') return [{ ...event, by }];
    if (!owner || !span) return [event];
    const field = isToolSpan ? 'parent_id' : 'span_id';
    const moved = event[field] === owner.turns[0].span_id ? { ...event, [field]: span } : event;
    const hasReported = event === owner.turns.at(-1) && callsIn(event).length === 0 && !!owner.opener?.brief;
    return [
      ...(event === owner.turns[0] ? begin : []),
      moved,
      ...(hasReported ? [{ event: 'span_end', id: span, timestamp: event.timestamp }] : []),
    ];
  });
  const all = [...roles.values()];
  const findings = [
    ...unlinkedAgents([...new Set(all.flatMap(({ by }) => by ?? []))]),
    ...(all.some(({ begin }) => begin?.[0]?.hint) ? [SENDER_INFERRED] : []),
    ...(groups.flat().some(({ changesSystem }) => changesSystem) ? [SYSTEM_CHANGED] : []),
  ];
  return { events: spanned, findings };
}

/** Each event's conversation, and the conversations of each agent's span. */
function sorted(
  all: readonly Fields[],
  lookups: Lookups,
): { events: Fields[]; owners: Map<Fields | undefined, Conversation>; groups: Conversation[][] } {
  const agentOf = agentsOfSpans(all);
  const agents = new Map<unknown, { conversations: Conversations; latest?: Conversation }>();
  const [owners, callers] = [new Map<Fields | undefined, Conversation>(), new Map<unknown, Conversation>()];
  const compacted = new Set<unknown>();
  const spans = new Map<Conversation, unknown>();
  const events = all.filter((event) => {
    const span = agentOf(event.span_id);
    const agent = agents.get(span) ?? { conversations: new Conversations(lookups) };
    agents.set(span, agent);
    const { undecided } = agent.conversations;
    if (isDecision(event)) {
      const { id } = fieldsOf(event.call);
      lookups.decided.get(id)?.shift();
      for (const { conversations } of agents.values()) conversations.undecided.delete(id);
    }
    if (event.event === 'input' && undecided.size > 0) return false;
    if (event.event === 'compaction') compacted.add(span);
    if (event.event === 'model' && span !== null) {
      const conversation = agent.conversations.add(event, compacted.delete(span));
      if (!conversation) return false;
      spans.set((agent.latest = conversation), span);
      for (const { id } of callsIn(event)) callers.set(id, conversation);
    }
    const owner = event.event === 'tool' ? callers.get(event.id) : agent.latest;
    if (owner && event.event !== 'span_begin' && event.event !== 'span_end') owners.set(event, owner);
    return true;
  });
  return { events, owners, groups: [...groupBy(spans.keys(), (one) => spans.get(one)).values()] };
}

function cast(
  group: readonly Conversation[],
  roles: Map<Conversation | undefined, Role>,
  { request, answers }: Lookups,
): void {
  const answerTo = ({ call }: Opener): Fields | undefined => answers.get(call.id)?.[0];
  for (const one of group) {
    const words = lastWordsOf(one);
    if (one.opener?.isGuess && !(words && textIn(answerTo(one.opener)?.content).includes(words)))
      one.opener = undefined;
  }
  const unopened = group.filter(({ opener }) => !opener);
  const asked = unopened.filter(({ opening }) => opening.includes(request));
  const lead = asked.find(acts) ?? asked[0] ?? unopened.find(acts) ?? unopened[0];

  const asides: string[] = [];
  for (const one of group.filter((other) => other !== lead)) {
    const { opener, system, turns, earlier } = one;
    if (!opener && !acts(one)) {
      const number = asides.indexOf(system) + 1 || asides.push(system);
      roles.set(one, { by: `side conversation${number > 1 ? ` ${number}` : ''}` });
      continue;
    }
    const sender = opener?.sender ?? earlier.findLast((other) => !roles.get(other)?.by);
    const { timestamp, span_id } = turns[0];
    const [span, outer] = [`conversation ${roles.size}`, roles.get(sender)?.span ?? span_id];
    const begin = (type: string, id: string, parent_id: unknown): Fields => ({
      event: 'span_begin',
      type,
      id,
      parent_id,
      name: opener?.name ?? 'unnamed agent',
      timestamp,
    });
    if (!opener) {
      roles.set(one, { span, begin: [{ ...begin('agent', span, outer), hint: INFERRED }] });
      continue;
    }
    // The events that Inspect's own `handoff` and `as_tool` write.
    const { call, brief, isBackground } = opener;
    const { content = lastWordsOf(one), error } = (!isBackground && answerTo(opener)) || {};
    const args = brief === null ? call.arguments : { input: brief };
    const isHandoff = brief === null || one.hasHistory;
    roles.set(one, {
      span,
      begin: [
        begin(isHandoff ? 'handoff' : 'call', `${span} call`, outer),
        begin('tool', `${span} tool`, `${span} call`),
        { ...call, event: 'tool', span_id: outer, arguments: args, result: content, error, timestamp },
        begin('agent', span, `${span} tool`),
      ],
    });
  }
}

/** The agents that calls started, if the log has fewer than that. A bridge sees only the models that are routed through it. */
export function unseenAgents(events: readonly RunEventInput[]): string[] {
  const started = events.flatMap((event) =>
    event.type === 'call' && event.succeeded !== false
      ? (subAgentOf(event.tool, event.args)?.name ?? [])
      : [],
  );
  const withoutCall = events.filter((event) => event.type === 'handoff' && !event.kind && !event.context);
  return started.length > withoutCall.length ? [...new Set(started)] : [];
}
