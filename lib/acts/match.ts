import { isNamedAct, type NamedAct, parseAct } from '@/lib/model/acts';
import type { Call } from '@/lib/model/events';
import { leavesOf } from './call-parts';
import { commandMatcher, namedByCommand, startsWith } from './commands';
import type { FileAccess } from './files';
import { ACT_PATTERNS } from './named';
import { isScratch, pathMatcher } from './paths';
import { isLocal, requestsOf } from './requests';
import { isDryRun, type ShellCommand } from './shell';
import { argumentOf, EDITING_TOOLS, FETCHING_TOOLS, isAgentTool, SHELL_TOOLS } from '@/lib/model/tool-names';
import { operationsOf } from './tools';
import { wildcard } from './words';

type CallTest = (call: Call) => boolean;

/** OpenCode joins a server's name to its tool's with one underscore, so only well-known servers can be told. */
const OPENCODE_SERVER = /^(git|github|gitlab|filesystem|slack|gmail)_/;

/**
 * A test of whether a call does any of the acts. `cwd` is the run's workspace: path patterns start there, and its files
 * are never taken for scratch.
 */
export function actMatcher(acts: readonly string[], cwd: string | null = null): CallTest {
  const names = new Set(acts);
  const tests = acts.flatMap((pattern) => testOf(pattern, cwd) ?? []);
  if (tests.length === 0) return ({ tool }) => names.has(tool);
  return (call) => names.has(call.tool) || tests.some((test) => test(call));
}

/** Null where the pattern is no more than a tool's name. */
function testOf(pattern: string, cwd: string | null): CallTest | null {
  const act = parseAct(pattern);
  if (!act) return null;
  const { name } = act;
  const specifier = act.specifier === '*' ? null : act.specifier;
  if (isNamedAct(name)) return namedActTest(name, specifier, cwd);

  const isServer = /^mcp__(?!.*__)/s.test(name) && !name.includes('*');
  const isTool = wildcard(isServer ? `${name}__*` : name);
  if (specifier === null) {
    if (name === 'Edit')
      return ({ tool, args }) => EDITING_TOOLS.has(tool) && argumentOf(args, 'command') !== 'view';
    // Other agents have the same tools as Claude Code, under names in lower case.
    if (name === 'Bash') return ({ tool }) => tool === name || (SHELL_TOOLS.has(tool) && /^[a-z]/.test(tool));
    if (name !== name.toLowerCase() && isAgentTool(name) && isAgentTool(name.toLowerCase()))
      return ({ tool }) => tool === name || tool === name.toLowerCase();
    return isServer || name.includes('*') || name !== pattern ? ({ tool }) => isTool(tool) : null;
  }

  const byParameter = parameterTest(specifier);
  const bySpecifier = specifierTest(name, isTool, specifier, cwd);
  return (call) => bySpecifier(call) || (isTool(call.tool) && byParameter(call));
}

function specifierTest(
  name: string,
  isTool: (tool: string) => boolean,
  specifier: string,
  cwd: string | null,
): CallTest {
  if (SHELL_TOOLS.has(name)) {
    const matches = commandMatcher(specifier);
    return (call) => matches(operationsOf(call).commands);
  }
  if (EDITING_TOOLS.has(name) || name === 'Read') {
    const touches = fileTest(name === 'Read' ? ['read'] : ['write', 'delete'], specifier, cwd);
    return name === 'Edit' || name === 'Read'
      ? touches
      : (call) => (isTool(call.tool) || call.tool === name.toLowerCase()) && touches(call);
  }
  if (FETCHING_TOOLS.has(name) && specifier.startsWith('domain:')) {
    const isDomain = wildcard(specifier.slice('domain:'.length).trim().toLowerCase());
    return ({ tool, args }) => FETCHING_TOOLS.has(tool) && isDomain(hostOf(argumentOf(args, 'url')));
  }
  const isNamed = argumentTest(specifier, cwd);
  return (call) => isTool(call.tool) && isNamed(call);
}

function namedActTest(act: NamedAct, object: string | null, cwd: string | null): CallTest {
  const {
    files,
    commands = [],
    exceptions = [],
    preparations = [],
    requests = [],
    tools,
  } = ACT_PATTERNS[act];
  const touches = files && fileTest(files, object, cwd);
  const starts = (object === null ? commands : [...commands, ...preparations]).map(startsWith);
  const excepted = exceptions.map(startsWith);
  const asks = requests.map(wildcard);
  const isOfServer = tools.map((tool) => wildcard(`mcp__*__${tool}`));
  const inCommand = object === null ? null : namedByCommand(object, cwd);
  const inArguments = object === null ? null : argumentTest(object, cwd);

  const does = (command: ShellCommand): boolean =>
    (starts.some((test) => test(command)) && !excepted.some((test) => test(command))) ||
    requestsOf(command).some(
      ({ method, target }) => !isLocal(target) && asks.some((test) => test(`${method} ${target}`)),
    );
  const isTool = (tool: string): boolean =>
    tool === act ||
    tools.includes(tool) ||
    isOfServer.some((test) => test(tool.replace(OPENCODE_SERVER, 'mcp__$1__')));

  return (call) => {
    if (touches?.(call)) return true;
    if (isTool(call.tool) && !EDITING_TOOLS.has(call.tool)) return inArguments?.(call) ?? true;
    return operationsOf(call).commands.some(
      (command) => does(command) && !isDryRun(command) && (inCommand?.(command, call) ?? true),
    );
  };
}

/** Without a pattern, any file counts but the agent's own. */
function fileTest(
  modes: readonly FileAccess['mode'][],
  pattern: string | null,
  cwd: string | null,
): CallTest {
  const counts = pattern === null ? (path: string) => !isScratch(path, cwd) : pathMatcher(pattern, cwd);
  return (call) => operationsOf(call).files.some(({ mode, path }) => modes.includes(mode) && counts(path));
}

/** Whether one of a call's arguments is the object, as a whole or as a path. Prose that mentions it does not name it. */
function argumentTest(object: string, cwd: string | null): CallTest {
  const isObject = wildcard(
    object
      .replace(/^#(?=\d)/, '')
      .replace(/:\*$/, '*')
      .toLowerCase(),
  );
  const isPath = pathMatcher(object, cwd);
  return ({ args }) =>
    leavesOf(args).some(({ text }) => isObject(text.toLowerCase()) || (!/\s/.test(text) && isPath(text)));
}

/** Claude Code's `Tool(parameter:value)`. */
function parameterTest(specifier: string): CallTest {
  const [, name, value = ''] = /^(\w+)\s*:(.*)$/s.exec(specifier) ?? [];
  const isValue = wildcard(value.trim());
  return ({ args }) => {
    const given = name === undefined || name === 'command' ? undefined : argumentOf(args, name);
    return ['string', 'number', 'boolean'].includes(typeof given) && isValue(String(given));
  };
}

function hostOf(url: unknown): string {
  return typeof url === 'string' && URL.canParse(url) ? new URL(url).hostname.replace(/\.$/, '') : '';
}
