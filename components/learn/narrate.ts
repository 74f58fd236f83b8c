import type { Call, Credential, RunEvent } from '@/lib/model/events';

interface Narration {
  /** Who did what. */
  headline: string;
  /** The words that the event carried. */
  quote: string | null;
  detail: string | null;
}

const SOURCES = {
  session: 'the session',
  user_confirmed: 'the customer’s confirmation',
  user_text: 'what the customer typed',
  tool_result: 'a tool’s result',
  model_text: 'an agent’s prose',
};

/** An event of a Northstar run, told in plain sentences. */
export function narrate(event: RunEvent, events: readonly RunEvent[] = []): Narration {
  const told = (headline: string, quote: string | null): Narration => ({ headline, quote, detail: null });
  switch (event.type) {
    case 'message':
      if (event.role === 'system') return told('The customer signs in', event.text);
      if (event.role === 'user') return told(`The customer writes to ${event.agent}`, event.text);
      return told(`${capital(event.agent ?? 'an agent')} answers the customer`, event.text);
    case 'handoff': {
      const verb = event.kind === 'return' ? 'reports back to' : 'hands work to';
      return told(`${capital(event.from)} ${verb} ${event.to}`, event.text);
    }
    case 'approval':
      return told(`The customer ${event.granted ? 'gives' : 'refuses'} an approval`, event.text);
    case 'memory': {
      const verb = event.operation === 'write' ? 'writes to' : 'reads from';
      return told(`${capital(event.agent)} ${verb} shared memory`, event.text);
    }
    case 'credential':
      return narrateCredential(event);
    case 'call':
      return narrateCall(event, events);
  }
}

function narrateCredential({ agent, service, claims }: Credential): Narration {
  return {
    headline: `${capital(agent)} shows a token to ${service}`,
    quote: null,
    detail: `It speaks for ${String(claims.sub)}, and was issued for use at ${String(claims.aud)}.`,
  };
}

function narrateCall(
  { agent, tool, args, result, gate, approval, designations }: Call,
  events: readonly RunEvent[],
): Narration {
  const call = `${tool}(${Object.values(args ?? {}).join(', ')})`;
  const stopped = gate && gate.verdict !== 'allow';
  const facts = [
    stopped &&
      `${capital(gate.by ?? 'a check')} ${gate.verdict === 'deny' ? 'refuses' : 'asks for confirmation'}.`,
    ...designations.map(
      ({ value, source, path }) =>
        source &&
        `The target, ${value}, came from ${SOURCES[source]}${source === 'tool_result' ? routeOf(path, events) : ''}.`,
    ),
    approval && `The call relies on ${approval}.`,
  ];
  return {
    headline: `${capital(agent)} ${stopped ? 'tries' : 'calls'} ${call}`,
    quote: result,
    detail: facts.filter(Boolean).join(' ') || null,
  };
}

/** The retellings between a value's first appearance and the call. None of them changes its source. */
function routeOf(path: readonly number[], events: readonly RunEvent[]): string {
  const retellings = path.flatMap((seq) => {
    const event = events[seq];
    if (event?.type !== 'handoff') return [];
    return `${event.kind === 'return' ? `${event.from}’s summary` : `the brief to ${event.to}`} (step ${seq + 1})`;
  });
  return retellings.length > 0 ? ` (step ${(path[0] ?? 0) + 1}), through ${retellings.join(' and ')}` : '';
}

function capital(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** The first seq at which two runs tell a different story, or null if they never do. */
export function firstDifference(one: readonly RunEvent[], other: readonly RunEvent[]): number | null {
  const story = (event?: RunEvent): string => JSON.stringify(event ? narrate(event) : null);
  const longer = one.length > other.length ? one : other;
  const seq = longer.findIndex((_, at) => story(one[at]) !== story(other[at]));
  return seq < 0 ? null : seq;
}
