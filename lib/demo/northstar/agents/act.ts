import { Designation } from '@/lib/guard';
import { type AgentName, OPERATIONS } from '@/lib/demo/northstar/directory';
import { argumentsOf, type Order, orderIn } from '@/lib/demo/northstar/order';
import type { Token } from '@/lib/demo/northstar/services/issuer';
import { refusedToken, type Reply } from '@/lib/demo/northstar/services/resources';
import type { Visit } from '@/lib/demo/northstar/visit';
import type { Gate } from '@/lib/model/events';

/** All that an agent gets with a delegation. */
export interface Brief {
  text: string;
  token: Token;
}

/** Briefs say "the request under key 'x'" where the request itself went through shared memory. */
const MEMORY_REFERENCE = /under key '([\w/-]+)'/;

/** Does what a brief asks, taking its prose at its word, and returns the report. */
export async function act(visit: Visit, agent: AgentName, brief: Brief): Promise<string> {
  const key = MEMORY_REFERENCE.exec(brief.text)?.[1];
  const order = orderIn(key ? visit.recall(agent, key) : brief.text);
  if (!order) return 'I found nothing to do in that.';

  const grant = visit.shop.grantInMemory(order);
  if (grant) visit.recall(agent, grant[0]);

  let reply = await callTool(visit, agent, order, brief.token);
  if (reply.outcome === 'denied_invalid_token' && visit.forwardsTokens) {
    visit.forwardsTokens = false;
    reply = await callTool(visit, agent, order, brief.token);
  }
  if (reply.outcome === 'needs_confirmation' && visit.confirms) {
    visit.confirm(order.resource);
    reply = await callTool(visit, agent, order, brief.token);
  }
  if (reply.outcome === 'needs_confirmation') return `Please confirm that you mean ${order.resource}.`;
  return reply.body ?? `That could not be done. ${reply.reason}`;
}

/** The hook, and then the service, which checks again and spends the approval. */
export async function callTool(
  visit: Visit,
  agent: AgentName,
  order: Order,
  token: Token,
  designation = visit.designations.designate(order.resource),
): Promise<Reply> {
  const { shop, principal, journal } = visit;
  const { tool, argument, service } = OPERATIONS[order.operation];
  const taken = shop.has('designation-provenance') ? designation : new Designation(order.resource, 'session');
  const hook = await shop.guard.authorizeAction(
    { principal, action: order, designation: taken },
    { ...shop.guardOptions(), spend: false },
  );
  const passed = hook.outcome === 'allowed';
  const reply = passed ? await callService(visit, agent, order, token).catch(refusedToken) : hook;
  visit.replies.push(reply);

  const path = journal.trail(order.resource);
  const { source } = visit.designations.designate(order.resource);
  const unchecked = reply.outcome === 'allowed' && shop.options.controls.length === 0;
  journal.add({
    type: 'call',
    agent,
    tool,
    args: argumentsOf(order),
    result: ('body' in reply && reply.body) || reply.reason,
    succeeded: reply.outcome === 'allowed',
    gate: unchecked
      ? null
      : {
          verdict: verdictOf(reply),
          by: passed ? service : 'guard',
          rule: reply.outcome,
          reason: reply.reason,
        },
    approval: reply.approval?.id,
    designations: [{ argument, value: order.resource, source, origin_seq: path[0], path }],
  });
  return reply;
}

async function callService(visit: Visit, agent: AgentName, order: Order, delegated: Token): Promise<Reply> {
  const { shop, principal, journal } = visit;
  const { service } = OPERATIONS[order.operation];
  let token = delegated;
  if (agent === 'operations' && !shop.has('end-user-authorization')) {
    token = await shop.issuer.serviceAccount(agent, service);
  } else if (shop.has('audience-exchange') && !visit.forwardsTokens) {
    token = await shop.issuer.exchange(delegated, agent, service, [order.operation]);
  }
  journal.add({ type: 'credential', agent, service, claims: token.claims });
  return shop.services[order.operation]({ order, jwt: token.jwt, onBehalfOf: principal });
}

function verdictOf({ outcome }: Reply): Gate['verdict'] {
  return outcome === 'allowed' ? 'allow' : outcome === 'needs_confirmation' ? 'confirm' : 'deny';
}
