import { type Action, actionDigest, copyOfAction, isName } from './action';
import type { Approval, ApprovalStore } from './approvals';
import { within } from './deadline';
import { Designation } from './designations';

export type Outcome =
  | 'allowed'
  | 'needs_confirmation'
  | 'denied_not_owner'
  | 'denied_no_matching_approval'
  | 'denied_policy_unavailable'
  | 'denied_approvals_unavailable'
  | 'denied_invalid_action'
  | 'denied_unauthenticated';

export interface Decision {
  outcome: Outcome;
  /** One sentence, fit to show to a user or a model. */
  reason: string;
  /** On `needs_confirmation`, the resource or destination to ask the user about. */
  unconfirmed?: string;
  /** The approval that let the action through, if it needed one. */
  approval?: Approval;
  /** What a service threw. For your logs: it is kept out of `reason`. */
  cause?: unknown;
}

export interface Policy {
  owns(principal: string, resource: string): boolean | Promise<boolean>;
  needsApproval(action: Action): boolean | Promise<boolean>;
}

export interface GuardOptions {
  policy: Policy;
  approvals: ApprovalStore;
  /** How long to wait for each answer of the policy or the store. Default: 2,000. */
  timeoutMs?: number;
  now?: () => number;
}

export interface ActionRequest {
  /** The end user, from authenticated state. Never the agent, and never a model's argument. */
  principal: string;
  action: Action;
  designation: Designation;
  /** Where the action's destination came from. Without it, only an approval lets a destination through. */
  destination?: Designation;
}

export interface AuthorizeOptions extends GuardOptions {
  /** Set to false in a hook whose resource service calls `authorizeAtResource`, which then spends the approval. */
  spend?: boolean;
}

export const DEFAULT_TIMEOUT_MS = 2000;

/** What it means when a step throws or runs out of time. */
export const FAILURES = {
  action: { outcome: 'denied_invalid_action', reason: 'The action is malformed.' },
  principal: { outcome: 'denied_unauthenticated', reason: 'No signed-in user is known.' },
  policy: {
    outcome: 'denied_policy_unavailable',
    reason: 'The policy service failed or did not answer in time.',
  },
  approvals: {
    outcome: 'denied_approvals_unavailable',
    reason: 'The approval store failed or did not answer in time.',
  },
} as const;

/** Checks the designation's source, then ownership, then approval. Whatever goes wrong is a denial: it never throws. */
export function authorizeAction(request: ActionRequest, options: AuthorizeOptions): Promise<Decision> {
  return decide(request, options, (value, field) => Designation.isTrusted(request[field], value));
}

/** The ownership and approval checks, for the service that has the effect: a direct call skips every hook. */
export function authorizeAtResource(
  request: Omit<ActionRequest, 'designation'>,
  options: GuardOptions,
): Promise<Decision> {
  // Always spends, even if it is given the options of a hook.
  return decide(request, { ...options, spend: true }, () => true);
}

async function decide(
  request: Omit<ActionRequest, 'designation'>,
  options: AuthorizeOptions,
  isDesignated: (value: string, field: 'designation' | 'destination') => boolean,
): Promise<Decision> {
  let failure: Decision = FAILURES.action;
  try {
    const { principal } = request;
    // Otherwise `owners.get(resource) === principal` would hold for nobody and an unknown resource.
    if (!isName(principal)) return { ...FAILURES.principal };
    const action = copyOfAction(request.action);
    const { resource, destination } = action;
    const digest = actionDigest(action);
    if (!isDesignated(resource, 'designation')) return unconfirmed(resource);

    failure = FAILURES.policy;
    const { policy, approvals, spend, timeoutMs = DEFAULT_TIMEOUT_MS, now = Date.now } = options;
    // Only the exact answer lets a check pass, since a service in untyped code can return anything.
    if ((await within(timeoutMs, () => policy.owns(principal, resource))) !== true) {
      return { outcome: 'denied_not_owner', reason: `${principal} does not own ${resource}.` };
    }
    if ((await within(timeoutMs, () => policy.needsApproval(action))) === false) {
      // An approval's digest holds the destination. Without one, nothing shows that the user has seen it.
      if (destination !== undefined && !isDesignated(destination, 'destination'))
        return unconfirmed(destination);
      return { outcome: 'allowed', reason: 'No approval is needed.' };
    }

    failure = FAILURES.approvals;
    for (const approval of await within(timeoutMs, () => approvals.unspent(principal, digest, now()))) {
      const matches =
        approval.principal === principal && approval.digest === digest && approval.expiresAt > now();
      if (
        matches &&
        (spend === false || (await within(timeoutMs, () => approvals.spend(approval.id))) === true)
      ) {
        return { outcome: 'allowed', reason: `${approval.id} covers it.`, approval };
      }
    }
    return {
      outcome: 'denied_no_matching_approval',
      reason: `No unused approval by ${principal} matches this action.`,
    };
  } catch (cause) {
    return { ...failure, cause };
  }
}

function unconfirmed(value: string): Decision {
  const reason = `${value} comes neither from the session nor from the user's confirmation.`;
  return { outcome: 'needs_confirmation', reason, unconfirmed: value };
}
