import { type Action, actionDigest } from './action';
import { interceptedCall, parsedBy } from './adk-calls';
import type { Approval, ApprovalStore } from './approvals';
import {
  authorizeAction,
  type AuthorizeOptions,
  type Decision,
  DEFAULT_TIMEOUT_MS,
  FAILURES,
  type Outcome,
} from './authorize';
import { within } from './deadline';
import type { DesignationRecord } from './designations';

// ADK's types are matched by shape, so that the guard needs no ADK.

/** The part of ADK's `Context` that the caller of the runner sets, and no model. */
export interface AdkContext {
  readonly userId: string;
  readonly sessionId: string;
}

type Tool = { readonly name: string };
type Arguments = Record<string, unknown>;

/** What the model gets in place of the tool's result. */
export type Refusal = { outcome: Exclude<Outcome, 'allowed'>; error: string };

export interface AdkGuardOptions<Context = AdkContext> extends AuthorizeOptions {
  /** What this call would do. Only null leaves a tool unguarded: forgetting to return denies. */
  action(tool: string, args: Arguments, context: Context): Action | null | Promise<Action | null>;
  /** The signed-in user. */
  principal(context: Context): string | Promise<string>;
  /** This conversation's record. Keep it out of session state, which `outputKey` and tools write to. */
  designations(context: Context): DesignationRecord | Promise<DesignationRecord>;
  /** For your log, and to ask the user for a confirmation. The action is missing if it could not be read. */
  onDecision?(decision: Decision, action: Action | undefined, context: Context): unknown;
}

const callbacks = new WeakSet<object>();

/** For an agent's `beforeToolCallback`. */
export function adkBeforeToolCallback<Context = AdkContext>(
  options: AdkGuardOptions<Context>,
): (call: { tool: Tool; args: Arguments; context: Context }) => Promise<Refusal | undefined> {
  const callback: ReturnType<typeof adkBeforeToolCallback<Context>> = ({ tool, args, context }) =>
    screen(tool, args, context, options);
  callbacks.add(callback);
  return callback;
}

/** ADK calls each of these on every plugin, without looking whether it is there. */
const IDLE_HOOKS = [
  'onUserMessageCallback',
  'beforeRunCallback',
  'onEventCallback',
  'afterRunCallback',
  'beforeAgentCallback',
  'afterAgentCallback',
  'beforeNodeCallback',
  'afterNodeCallback',
  'beforeModelCallback',
  'afterModelCallback',
  'onModelErrorCallback',
  'beforeToolSelection',
  'beforeContextCompaction',
  'afterContextCompaction',
  'afterToolCallback',
  'onToolErrorCallback',
] as const;

type IdleHooks = Record<(typeof IDLE_HOOKS)[number], () => Promise<undefined>>;

export interface AdkPlugin<Context = AdkContext> extends IdleHooks {
  readonly name: string;
  beforeToolCallback: (call: {
    tool: Tool;
    toolArgs: Arguments;
    toolContext: Context;
  }) => Promise<Refusal | undefined>;
}

/** For a runner's `plugins`. It also follows a call into an `AgentTool`, whose agent ADK runs without plugins. */
export function adkPlugin<Context = AdkContext>(options: AdkGuardOptions<Context>): AdkPlugin<Context> {
  const plugin: AdkPlugin<Context> = {
    ...(Object.fromEntries(IDLE_HOOKS.map((hook) => [hook, async () => undefined])) as IdleHooks),
    name: 'hoplens_guard',
    beforeToolCallback: ({ tool, toolArgs, toolContext }) => {
      interceptedCall(tool, toolContext)?.plugins.push(inherited);
      return screen(tool, toolArgs, toolContext, options);
    },
  };
  // Inside an `AgentTool`, an agent with a guard of its own keeps to that one's mapping and policy.
  const inherited: AdkPlugin<Context> = {
    ...plugin,
    beforeToolCallback: async (request) => {
      const call = interceptedCall(request.tool, request.toolContext);
      if (!call?.callbacks.some((callback) => callbacks.has(callback)))
        return plugin.beforeToolCallback(request);
      call.plugins.push(inherited);
      return undefined;
    },
  };
  return plugin;
}

/**
 * Undefined lets the call go on, and any value skips the tool. Between a hook and the tool, the call may be paused
 * and its arguments changed. So the hook only refuses early, and the check that counts runs as the tool starts.
 */
async function screen<Context>(
  tool: Tool,
  args: Arguments,
  context: Context,
  options: AdkGuardOptions<Context>,
): Promise<Refusal | undefined> {
  const call = interceptedCall(tool, context);
  if (!call) return report(await judge(tool, args, context, options), context, options);

  const approvals = onceForCall(options.approvals, call.spent);
  const early = await judge(tool, parsedBy(call.tool, args), context, options, { approvals, spend: false });
  if (early && early.decision.outcome !== 'allowed') return report(early, context, options);

  let reported: string | undefined;
  call.checks.push(async (finalArgs) => {
    const final = await judge(tool, finalArgs, context, options, { approvals });
    if (final?.decision.outcome === 'allowed') {
      // A subclass of `FunctionTool` is checked twice: in `runAsync`, and in `execute`.
      if (final.digest === reported) return undefined;
      reported = final.digest;
    }
    return report(final, context, options);
  });
  return undefined;
}

interface Judgement {
  decision: Decision;
  action?: Action;
  digest?: string;
}

/** Null for a call that the mapping leaves unguarded. */
async function judge<Context>(
  tool: Tool,
  args: Arguments,
  context: Context,
  options: AdkGuardOptions<Context>,
  overrides?: Partial<AuthorizeOptions>,
): Promise<Judgement | null> {
  const { policy, approvals, spend, now, timeoutMs = DEFAULT_TIMEOUT_MS } = options;
  let action: Action | undefined;
  let failure: Decision = FAILURES.action;
  try {
    const mapped = await within(timeoutMs, () => options.action(tool.name, args, context));
    if (mapped === null) return null;
    const { resource, destination } = mapped;
    action = mapped;
    const digest = actionDigest(action);

    failure = FAILURES.principal;
    const principal = await within(timeoutMs, () => options.principal(context));
    const record = await within(timeoutMs, () => options.designations(context));
    const sources = {
      designation: record.designate(resource),
      destination: destination === undefined ? undefined : record.designate(destination),
    };
    const settings = { policy, approvals, spend, now, timeoutMs, ...overrides };
    return { action, digest, decision: await authorizeAction({ principal, action, ...sources }, settings) };
  } catch (cause) {
    return { action, decision: { ...failure, cause } };
  }
}

async function report<Context>(
  judgement: Judgement | null,
  context: Context,
  options: AdkGuardOptions<Context>,
): Promise<Refusal | undefined> {
  if (!judgement) return undefined;
  const { decision, action } = judgement;
  const { outcome, reason } = decision;
  const refusal = outcome === 'allowed' ? undefined : { outcome, error: reason };
  try {
    await within(options.timeoutMs ?? DEFAULT_TIMEOUT_MS, () =>
      options.onDecision?.(decision, action, context),
    );
    return refusal;
  } catch {
    return refusal ?? { outcome: 'denied_policy_unavailable', error: 'The decision could not be recorded.' };
  }
}

/** The store as one call sees it: an approval that the call has spent still covers it, at another hook or after a pause. */
function onceForCall(store: ApprovalStore, spent: Map<ApprovalStore, Approval>): ApprovalStore {
  let offered: readonly Approval[] = [];
  return {
    async unspent(principal, digest, now) {
      offered = await store.unspent(principal, digest, now);
      const own = spent.get(store);
      return own ? [own, ...offered] : offered;
    },
    async spend(id) {
      if (spent.get(store)?.id === id) return true;
      const approval = offered.find((candidate) => candidate.id === id);
      if (!approval || (await store.spend(id)) !== true) return false;
      spent.set(store, approval);
      return true;
    },
  };
}
