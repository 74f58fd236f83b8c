import { DesignationRecord, type Source } from '@/lib/guard';
import { type AgentName, OPERATIONS, PEOPLE, type Principal } from './directory';
import { Journal } from './journal';
import { argumentsOf, inWords, type Order, resourcesIn } from './order';
import type { Token } from './services/issuer';
import type { Reply } from './services/resources';
import type { Shop } from './shop';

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
