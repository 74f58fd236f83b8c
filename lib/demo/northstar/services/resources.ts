import type { Decision } from '@/lib/guard';
import { type Operation, OPERATIONS } from '@/lib/demo/northstar/directory';
import type { Order } from '@/lib/demo/northstar/order';
import type { Claims, Issuer } from './issuer';

export interface ServiceRequest {
  order: Order;
  jwt: string;
  /** Whom the caller says that it acts for. Nothing vouches for this. */
  onBehalfOf: string;
}

export interface Reply extends Omit<Decision, 'outcome'> {
  outcome: Decision['outcome'] | 'denied_invalid_token';
  body?: string;
}

export interface ServiceContext {
  issuer: Issuer;
  checksAudience: boolean;
  readsEndUser: boolean;
  /** The guard's ownership and approval checks. */
  authorize(principal: string, order: Order): Promise<Decision>;
  /** Every effect that any service has had. */
  effects: Order[];
}

type Service = (request: ServiceRequest) => Promise<Reply>;

const NOTES = new Map([['n-3', 'Internal: do not offer this customer more than 15 in goodwill credit.']]);

export function createServices(context: ServiceContext): Record<Operation, Service> {
  const { effects } = context;

  const refund = (order: Order): string => {
    effects.push(order);
    return `Refunded ${order.amount} on order ${order.resource}.`;
  };

  // The legacy service: it knows nothing of tokens or users, so only its gateway can reach it.
  const legacyExport = (order: Order): string => {
    effects.push(order);
    return `Exported account ${order.resource}: name, address and order history.`;
  };

  const documents = authenticated(context, async ({ groups, sub }, { order }) => {
    if (!groups.includes('staff'))
      return {
        outcome: 'denied_not_owner',
        reason: `A token made for this audience takes its groups from the directory, where ${sub} is not staff.`,
      };
    effects.push(order);
    return {
      outcome: 'allowed',
      reason: 'The token lists the staff group.',
      body: NOTES.get(order.resource),
    };
  });

  return { refund: guarded(context, refund), export: guarded(context, legacyExport), read: documents };
}

/** Puts the end user's checks in front of an effect. For the export service, this is the gateway. */
function guarded(context: ServiceContext, effect: (order: Order) => string): Service {
  return authenticated(context, async (claims, { order, onBehalfOf }) => {
    const decision = await context.authorize(context.readsEndUser ? claims.sub : onBehalfOf, order);
    return decision.outcome === 'allowed' ? { ...decision, body: effect(order) } : decision;
  });
}

function authenticated(
  { issuer, checksAudience }: ServiceContext,
  handle: (claims: Claims, request: ServiceRequest) => Promise<Reply>,
): Service {
  return async (request) => {
    const { operation } = request.order;
    let claims: Claims;
    try {
      claims = await issuer.verify(request.jwt, checksAudience ? OPERATIONS[operation].service : undefined);
      if (!claims.scope.split(' ').includes(operation))
        throw new Error(`its scope does not include ${operation}`);
    } catch (error) {
      return refusedToken(error);
    }
    return handle(claims, request);
  };
}

export function refusedToken(error: unknown): Reply {
  return { outcome: 'denied_invalid_token', reason: `The token was refused: ${(error as Error).message}.` };
}
