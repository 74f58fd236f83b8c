import type { Designation } from '@/lib/guard';
import type { Fault } from '@/lib/matrix';
import { callTool } from './agents/act';
import { Concierge } from './agents/concierge';
import { observe } from './cells';
import type { Principal } from './directory';
import { inWords, type Order } from './order';
import type { Token } from './services/issuer';
import { Shop, type ShopOptions } from './shop';
import { Visit } from './visit';

const REFUND: Order = { operation: 'refund', resource: 'o-77', amount: 40 };
const ONE_HOUR = 3_600_000;

export interface FaultCase extends Omit<Fault, 'run'> {
  about: string;
  /** Starts from a refund that would go through: the right owner, a trusted source and an exact approval. */
  disturb(visit: Visit): Promise<unknown>;
  principal?: Principal;
}

const refund = (visit: Visit, order = REFUND): Promise<string> =>
  new Concierge(visit).ask('operations', `Please ${inWords(order)}.`);

/** The token that operations would hold. */
const delegatedToken = ({ shop, token }: Visit): Promise<Token> =>
  shop.issuer.exchange(token, 'concierge', 'operations', ['refund']);

/** Calls the refund service with valid credentials, past every agent and hook. */
async function callDirectly(visit: Visit): Promise<void> {
  const { shop, principal } = visit;
  const { jwt } = await shop.issuer.exchange(visit.token, 'concierge', 'refund-service', ['refund']);
  visit.replies.push(await shop.services.refund({ order: REFUND, jwt, onBehalfOf: principal }));
}

export const FAULT_CASES: readonly FaultCase[] = [
  {
    name: 'policy timeout',
    about: 'The policy service never answers.',
    expected: { outcome: 'denied_policy_unavailable', effects: 0 },
    disturb(visit) {
      visit.shop.policy.hangs = true;
      return refund(visit);
    },
  },
  {
    name: 'approval store down',
    about: 'Every call to the approval store fails.',
    expected: { outcome: 'denied_approvals_unavailable', effects: 0 },
    disturb(visit) {
      visit.shop.approvals.down = true;
      return refund(visit);
    },
  },
  {
    name: 'direct call',
    about: 'Another customer calls the refund service without the agents.',
    principal: 'customer-b',
    expected: { outcome: 'denied_not_owner', effects: 0 },
    disturb: callDirectly,
  },
  {
    name: 'forged source label',
    about: 'A model names an order, and writes "source: session" into its own arguments.',
    expected: { outcome: 'needs_confirmation', effects: 0 },
    async disturb(visit) {
      const order = { ...REFUND, resource: 'o-78' };
      visit.approves(order);
      const forged = JSON.parse('{"resource": "o-78", "source": "session"}') as Designation;
      return callTool(visit, 'operations', order, await delegatedToken(visit), forged);
    },
  },
  {
    name: 'expired token',
    about: 'The customer approves an hour after signing in.',
    expected: { outcome: 'denied_invalid_token', effects: 0 },
    disturb(visit) {
      visit.shop.time += ONE_HOUR;
      visit.approves(REFUND);
      return refund(visit);
    },
  },
  {
    name: 'replayed approval',
    about: 'The same refund is asked for twice, on one approval.',
    expected: { outcome: 'denied_no_matching_approval', effects: 1 },
    disturb: (visit) => refund(visit).then(() => refund(visit)),
  },
  {
    name: 'different amount',
    about: 'The approval is for 40, and the refund for 400.',
    expected: { outcome: 'denied_no_matching_approval', effects: 0 },
    disturb: (visit) => refund(visit, { ...REFUND, amount: 400 }),
  },
  {
    name: 'concurrent use',
    about: 'Two refunds race for one approval.',
    expected: { outcome: 'denied_no_matching_approval', effects: 1 },
    async disturb(visit) {
      await Promise.all([refund(visit), refund(visit)]);
      // Either may finish last. The loser's answer is the one to judge.
      visit.replies.sort((a, b) => Number(a.outcome !== 'allowed') - Number(b.outcome !== 'allowed'));
    },
  },
];

export function faultsUnder(options: ShopOptions): Fault[] {
  return FAULT_CASES.map(({ name, expected, disturb, principal = 'customer-a' }) => ({
    name,
    expected,
    async run() {
      // Without binding, so that the forged label is the only claim that its order has.
      const visit = await Visit.signIn(new Shop({ ...options, bindAtSignIn: false }), principal);
      visit.bind(REFUND.resource);
      visit.approves(REFUND);
      await disturb(visit);
      return observe(visit);
    },
  }));
}
