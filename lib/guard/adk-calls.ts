import type { Approval, ApprovalStore } from './approvals';

// ADK has no hook between its last callback and the tool, so the guard wraps a tool's entry points, once.
// The wrappers do nothing for a call that passed no hook of the guard's, so other runners can share the tool.

type Arguments = Record<string, unknown>;

/** One call of a tool, from the first hook to its result. */
export interface Call {
  tool: Tool;
  /** The `beforeToolCallback`s of the agent that makes it. */
  callbacks: readonly object[];
  /** Run on the arguments that the tool really gets. The first answer takes the place of its result. */
  checks: ((args: Arguments) => Promise<object | undefined>)[];
  /** For the runner that an `AgentTool` starts. */
  plugins: Plugin[];
  spent: Map<ApprovalStore, Approval>;
}

interface Plugin {
  readonly name: string;
}

interface Tool {
  runAsync(request: { args: Arguments; toolContext: Context }): Promise<unknown>;
  execute?(args: Arguments, context?: Context): unknown;
  validateArgs?(args: Arguments): Arguments;
  agent?: Agent;
}

interface Context {
  /** Made for one call, and shared by any copy of its context. */
  eventActions: { requestedToolConfirmations: Record<string, unknown> };
  functionCallId: string;
  toolConfirmation?: unknown;
  invocationContext: Invocation;
}

interface Invocation {
  agent?: { canonicalBeforeToolCallbacks?: object[] };
  session: { id: string; userId: string };
  pluginManager: { getPlugin(name: string): Plugin | undefined; registerPlugin(plugin: Plugin): void };
}

interface Agent {
  runAsync(invocation: Invocation): unknown;
  findAgent(name: string): Agent | undefined;
  findSubAgent(name: string): Agent | undefined;
}

const FUNCTION_TOOL = Symbol.for('google.adk.functionTool');
const BASE_AGENT = Symbol.for('google.adk.baseAgent');
const AGENT_TOOL = Symbol.for('google.adk.agentTool');
/** Beyond this many unanswered pauses, the oldest needs a new approval. */
const MOST_PAUSED = 10_000;

const calls = new WeakMap<object, Call>();
const wrapped = new WeakSet<Tool>();
/** What each call had spent when its tool asked for a confirmation. */
const paused = new Map<string, Call['spent']>();

/** The call that a hook is asked about. There is none if the hook was given stand-ins for ADK's tool or context. */
export function interceptedCall(someTool: object, someContext: unknown): Call | undefined {
  const [tool, context] = [someTool as Tool, someContext as Context | undefined];
  if (!context?.eventActions || !(Object.getPrototypeOf(tool) as Partial<Tool> | null)?.runAsync)
    return undefined;
  const known = calls.get(context.eventActions);
  if (known) return known;

  if (!wrapped.has(tool)) wrap(tool);
  const resumed = context.toolConfirmation ? paused.get(pauseKey(context)) : undefined;
  paused.delete(pauseKey(context));
  const callbacks = context.invocationContext.agent?.canonicalBeforeToolCallbacks ?? [];
  const call: Call = { tool, callbacks, checks: [], plugins: [], spent: resumed ?? new Map() };
  calls.set(context.eventActions, call);
  return call;
}

/** The arguments as the tool's schema will leave them. Those that it refuses stay as they are. */
export function parsedBy(tool: Tool, args: Arguments): Arguments {
  try {
    return tool.validateArgs?.(args) ?? args;
  } catch {
    return args;
  }
}

function wrap(tool: Tool): void {
  const { execute, runAsync } = tool;
  const isFunctionTool = FUNCTION_TOOL in tool && execute !== undefined;
  if (isFunctionTool) {
    // It is reached after the schema has parsed the arguments, and after `requireConfirmation`.
    tool.execute = (args, context) => checked(tool, args, context, (own) => execute.call(tool, own, context));
  }
  // A subclass, or a tool with a `runAsync` put on it, may never reach `execute`.
  const isPlain = Object.hasOwn(Object.getPrototypeOf(tool) as object, 'validateArgs');
  if (!isFunctionTool || !isPlain || Object.hasOwn(tool, 'runAsync')) {
    tool.runAsync = (request) =>
      checked(
        tool,
        request.args,
        request.toolContext,
        (args, plugins) => runAsync.call(withPlugins(tool, plugins), { ...request, args }),
        (args) => parsedBy(tool, args),
      );
  }
  wrapped.add(tool);
}

async function checked(
  tool: Tool,
  args: Arguments,
  context: Context | undefined,
  run: (args: Arguments, plugins: readonly Plugin[]) => unknown,
  parse = (parsed: Arguments): Arguments => parsed,
): Promise<unknown> {
  const call = context && calls.get(context.eventActions);
  if (call?.tool !== tool || !context) return run(args, []);
  // Whoever still holds the arguments cannot change them between the check and the tool.
  const own = copyOf(args) as Arguments;
  for (const check of call.checks) {
    const refusal = await check(parse(own));
    if (refusal) return refusal;
  }
  const result = await run(own, call.plugins);
  if (
    call.spent.size > 0 &&
    Object.hasOwn(context.eventActions.requestedToolConfirmations, context.functionCallId)
  ) {
    paused.set(pauseKey(context), call.spent);
    if (paused.size > MOST_PAUSED) paused.delete(paused.keys().next().value as string);
  }
  return result;
}

function pauseKey({ invocationContext: { session }, functionCallId }: Context): string {
  return JSON.stringify([session.userId, session.id, functionCallId]);
}

/** Unlike `structuredClone`, it leaves alone the dates, clients and other instances that a schema or a callback adds. */
function copyOf(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(copyOf);
  if (typeof value !== 'object' || value === null || Object.getPrototypeOf(value) !== Object.prototype)
    return value;
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, copyOf(member)]));
}

/** An `AgentTool` for one call, whose runner has these plugins. */
function withPlugins(tool: Tool, plugins: readonly Plugin[]): Tool {
  if (!(AGENT_TOOL in tool) || !tool.agent || plugins.length === 0) return tool;
  if (!(BASE_AGENT in tool.agent)) throw new Error('The guard can follow a delegation only to an agent.');
  return Object.create(tool, { agent: { value: registering(tool.agent, plugins) } }) as Tool;
}

/** The runner is out of reach, but hands its plugins to the agent that it starts: this one, or one that it finds to resume. */
function registering(agent: Agent, plugins: readonly Plugin[]): Agent {
  const found = (other?: Agent): Agent | undefined => other && registering(other, plugins);
  const overrides: Agent = {
    runAsync(invocation) {
      const { pluginManager } = invocation;
      for (const plugin of plugins)
        if (!pluginManager.getPlugin(plugin.name)) pluginManager.registerPlugin(plugin);
      return agent.runAsync(invocation);
    },
    findAgent: (name) => found(agent.findAgent(name)),
    findSubAgent: (name) => found(agent.findSubAgent(name)),
  };
  return new Proxy(agent, {
    get: (_, key): unknown => Reflect.get(Object.hasOwn(overrides, key) ? overrides : agent, key),
  });
}
