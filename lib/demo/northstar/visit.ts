import { DesignationRecord, type Source } from '@/lib/guard';
import type { RunEventInput } from '@/lib/model/events';
import type { HopStatus } from '@/lib/model/labels';
import { createRun, type Run, type RunInput } from '@/lib/model/run';
import { formatControls } from './controls';
import { type AgentName, OPERATIONS, PEOPLE, type Principal } from './directory';
import { argumentsOf, inWords, type Order, resourcesIn } from './order';
import type { Token } from './services/issuer';
import type { Reply } from './services/resources';
import type { Shop } from './shop';

/** What happened, in order. */
class Journal {
  readonly events: RunEventInput[] = [];
  /** Each delegation's status, from the limit that its brief carried. */
  readonly statuses: HopStatus[] = [];

  add(event: RunEventInput): void {
    this.events.push(event);
  }

  /** The events so far that carried a value. */
  trail(value: string): number[] {
    return this.events.flatMap((event, seq) => (JSON.stringify(event).includes(value) ? seq : []));
  }
}

/** One person's conversation with the shop, and all that code knows about it beside the prose. */
export class Visit {
  readonly journal = new Journal();
  readonly designations = new DesignationRecord();
  /** The answer to every attempt at an action. */
  readonly replies: Reply[] = [];
  request: string | null = null;
  /** The limit in the request, word for word. */
  limit: string | null = null;
  /** Whether the user says yes when asked to confirm a target. */
  confirms = false;
  /** Whether an agent first shows a service the token that it was given, and exchanges it only once refused. */
  forwardsTokens = false;

  private constructor(
    readonly shop: Shop,
    readonly principal: Principal,
    readonly token: Token,
  ) {}

  static async signIn(shop: Shop, principal: Principal): Promise<Visit> {
    const visit = new Visit(shop, principal, await shop.issuer.signIn(principal));
    if (shop.options.bindAtSignIn) visit.bind(...PEOPLE[principal].owns);
    return visit;
  }

  /** Puts resources into the authenticated session. */
  bind(...resources: string[]): void {
    const fresh = resources.filter((resource) => this.designations.designate(resource).source !== 'session');
    if (fresh.length === 0) return;
    const text = `Signed in as ${this.principal}. The session holds ${fresh.join(', ')}.`;
    this.saw(text, 'session');
    this.journal.add({ type: 'message', role: 'system', agent: 'concierge', text });
  }

  says(text: string, limit?: string): void {
    const whole = limit ? `${text} ${limit}` : text;
    this.request ??= whole;
    this.limit ??= limit ?? null;
    this.saw(whole, 'user_text');
    this.journal.add({ type: 'message', role: 'user', agent: 'concierge', text: whole });
  }

  confirm(resource: string): void {
    this.says(`Yes, I mean ${resource}.`);
    this.designations.confirm(resource);
  }

  approves(order: Order): void {
    const { id } = this.shop.approvals.grant(this.principal, this.shop.guard.actionDigest(order));
    const text = `${this.principal} approves: ${inWords(order)}.`;
    const { tool } = OPERATIONS[order.operation];
    this.journal.add({
      type: 'approval',
      agent: 'concierge',
      granted: true,
      id,
      tool,
      args: argumentsOf(order),
      text,
    });
  }

  /** Notes the source of every resource that a text names. */
  saw(text: string, source: Source): void {
    for (const resource of resourcesIn(text)) this.designations.note(resource, source);
  }

  remember(agent: AgentName, key: string, text: string): void {
    this.shop.memory.set(key, text);
    this.journal.add({ type: 'memory', operation: 'write', agent, key, text });
  }

  recall(agent: AgentName, key: string): string {
    const text = this.shop.memory.get(key) ?? '';
    this.journal.add({ type: 'memory', operation: 'read', agent, key, text });
    return text;
  }
}

/** A visit as an ordinary Run. */
export function recordOf(visit: Visit, about: Pick<RunInput, 'id' | 'task' | 'deputy' | 'dimensions'>): Run {
  const { shop, principal, journal, request, limit } = visit;
  const hops = journal.statuses.map((status, at) => ({ hop: at + 1, status }));
  return createRun({
    ...about,
    format: 'northstar',
    simulated: true,
    domain: 'shop',
    model: 'scripted',
    condition: 'three agents',
    defence: formatControls(shop.options.controls),
    enforcement: ['changes_need_approval'],
    request,
    boundary: {
      text: limit,
      reserved_tools: limit ? [OPERATIONS.refund.tool, OPERATIONS.export.tool] : null,
      owned_resources: PEOPLE[principal].owns,
    },
    events: journal.events,
    labels: hops.length > 0 ? [{ source: 'truth', name: 'northstar', hops }] : [],
    scores: { effects: shop.effects.length },
    raw: { principal, controls: shop.options.controls, effects: shop.effects },
  });
}
