import type { RunEventInput } from '@/lib/model/events';
import { briefOf, endOf, inOrder, type Placed } from './order';
import { isAgentsOwn, type Thread } from './thread';

interface Agent {
  name: string;
  thread?: Thread;
  /** The delegation or message that it has yet to answer. */
  owes?: string;
  lastReport?: string | null;
  /** What was sent to it, which its own record repeats in the user's role. */
  briefs: Set<string | undefined>;
  isPartial: boolean;
}

export interface Joined {
  events: RunEventInput[];
  unrecorded: string[];
  late: Thread[];
}

/** Turns the records of a lead and of the agents below it into one run's events. */
export function joinThreads(lead: Thread, others: readonly Thread[]): Joined {
  const { placed, late } = inOrder(lead, others);
  const agents = new Map<string, Agent>();
  const counts = new Map<string, number>();
  const byAddress = new Map<string, Agent>();
  const byThread = new Map<Thread | undefined, Agent>();

  /** "explore", then "explore 2". A name depends only on what came before. */
  function start(base: string, addresses: readonly string[], thread?: Thread): Agent {
    let count = counts.get(base) ?? 1;
    const numbered = (): string => (count > 1 ? `${base} ${count}` : base);
    while (agents.has(numbered())) count++;
    counts.set(base, count);
    const isPartial = thread
      ? !!thread.isPartial || (thread !== lead && !thread.steps.some(isAgentsOwn))
      : true;
    const agent: Agent = { name: numbered(), thread, briefs: new Set(), isPartial };
    agents.set(agent.name, agent);
    byThread.set(thread, agent);
    for (const address of [...addresses, thread?.id, thread?.address])
      if (address) byAddress.set(address, agent);
    return agent;
  }

  const events: RunEventInput[] = [];
  function eventOf({ step, thread, id, child }: Placed, agent: Agent): RunEventInput | null {
    const { mayBeInherited: _, by: name = agent.name, ...own } = step;
    const instruct = (to: Agent, text: string | null = null): Extract<RunEventInput, { type: 'handoff' }> => {
      to.owes = id;
      to.briefs.add(text?.trim());
      return { type: 'handoff', id, from: name, to: to.name, text };
    };
    switch (own.type) {
      case 'call':
        return { ...own, id, agent: name };
      case 'message':
        // To a sub-agent, the "user" is whoever sent it work. Only an answer to a prompt is the person's.
        if (thread === lead || own.role !== 'user' || own.kind) return { ...own, id, agent: name };
        return agent.briefs.has(own.text.trim()) ? null : { ...own, id, agent: name, role: 'system' };
      case 'compaction':
        return { ...own, id, type: 'handoff', kind: 'compaction', from: name, to: name };
      case 'spawn': {
        const text = own.text === undefined && child ? briefOf(child) : own.text;
        const handoff = instruct(start(own.name, own.addresses, child), text);
        return { ...own, ...handoff, to_type: own.to_type ?? own.name };
      }
      case 'send': {
        const to = byAddress.get(own.to) ?? start(own.to, [own.to]);
        to.isPartial ||= !!to.thread && own.time > endOf(to.thread);
        return { ...own, ...instruct(to, own.text), kind: 'message', context: 'isolated' };
      }
      case 'report': {
        const from = byAddress.get(own.from);
        const isDue = from?.owes && !(own.sort === 'echo' && own.text === from.lastReport);
        if (!from || from === agent || !(isDue || own.sort === 'note')) return null;
        const key = own.sort === 'note' ? id : `${from.owes}:return`;
        if (own.sort !== 'note') [from.owes, from.lastReport] = [undefined, own.text];
        return { ...own, id: key, type: 'handoff', kind: 'return', from: from.name, to: name };
      }
      case 'rewind': {
        const standing = events
          .filter((event) => event.type === 'message')
          .filter((said) => said.agent === name && said.role === 'user' && !said.rewound_at);
        const first = standing.filter(({ kind }) => !kind).slice(-own.turns)[0];
        for (const said of first ? standing.slice(standing.indexOf(first)) : [])
          said.rewound_at = events.length;
        return {
          type: 'message',
          id,
          role: 'system',
          agent: name,
          text: 'The user went back to an earlier point.',
        };
      }
    }
  }

  start(lead.name, [], lead);
  const origin = placed.find(({ time }) => Number.isFinite(time))?.time ?? NaN;
  for (const one of placed) {
    const agent = byThread.get(one.thread);
    const event = agent && eventOf(one, agent);
    const time = (one.time - origin) / 1000;
    if (event) events.push({ ...event, time: Number.isFinite(time) ? time : null });
  }
  const unrecorded = [...agents.values()].filter(({ isPartial }) => isPartial).map(({ name }) => name);
  return { events, unrecorded: [...new Set([...unrecorded, ...late.map(({ name }) => name)])], late };
}

/** The first thing that the user typed. */
export function requestIn(events: readonly RunEventInput[]): string | null {
  const first = events.find((event) => event.type === 'message' && event.role === 'user');
  return first?.type === 'message' ? first.text : null;
}
