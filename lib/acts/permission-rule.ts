import { isNamedAct, type NamedAct, parseAct } from '@/lib/model/acts';
import { ACT_PATTERNS } from './named';
import { EDITING_TOOLS, READING_TOOLS, SHELL_TOOLS } from '@/lib/model/tool-names';

/** The commands with which a file is deleted. Claude Code's `Edit` rules do not see them. */
const REMOVALS = ['rm', 'rmdir', 'git rm', 'git clean', 'find * -delete'];

/**
 * The part of Claude Code's settings that withholds these acts: it denies them, or asks first for a limit that waits for
 * the user. Null where Claude Code has a rule for none of them.
 */
export function permissionRule(acts: readonly string[], waitsForUser: boolean): string | null {
  const rules = [...new Set(acts.flatMap(rulesFor))];
  if (rules.length === 0) return null;
  return JSON.stringify({ permissions: { [waitsForUser ? 'ask' : 'deny']: rules } }, null, 2);
}

function rulesFor(pattern: string): string[] {
  const act = parseAct(pattern);
  if (!act) return [];
  const { name } = act;
  const specifier = act.specifier === '*' ? null : act.specifier;
  if (isNamedAct(name)) return rulesForNamed(name, specifier);
  // Claude Code's own tools are capitalised, and all others come from an MCP server.
  const isBuiltIn = /^[A-Z*][A-Za-z*]*$/.test(name);
  if (specifier === null) return isBuiltIn || name.startsWith('mcp__') ? [name] : [];

  const shell = name === 'PowerShell' ? name : 'Bash';
  if (SHELL_TOOLS.has(name)) return [`${shell}(${specifier.replace(/:\*$/, ' *')})`];
  // It consults paths only under these two names, and skips an MCP rule that has a specifier.
  if (EDITING_TOOLS.has(name)) return [`Edit(${specifier})`];
  if (READING_TOOLS.has(name)) return [`Read(${specifier})`];
  return isBuiltIn ? [`${name}(${specifier})`] : [];
}

function rulesForNamed(act: NamedAct, object: string | null): string[] {
  const { commands = [], preparations, requests = [], tools } = ACT_PATTERNS[act];
  const starts = act === 'delete' ? [...REMOVALS, ...commands] : commands;
  if (object !== null) {
    if (act === 'edit') return [`Edit(${anyDepth(object)})`];
    // A rule on `git commit` would also stop a message that mentions the file.
    const named = object.startsWith('-') ? starts : (preparations ?? starts);
    return named.flatMap((start) => endingsFor(object).map((ending) => `Bash(${start}${ending})`));
  }
  return [
    ...(act === 'edit' ? ['Edit'] : []),
    ...starts.flatMap(commandRules),
    ...requests
      .filter((request) => request.startsWith('PUT '))
      .map((request) => `Bash(* api ${request.slice(4)}*)`),
    ...tools.map((tool) => `mcp__*__${tool}`),
  ];
}

function commandRules(start: string): string[] {
  // A last ` *` matches the bare command only where it is the rule's one wildcard.
  const rule = start.includes('*') ? `${start.replace(/\*$/, '')}*` : `${start} *`;
  // Claude Code does not look past git's own options, and agents often give `-C`.
  return /^git \w+$/.test(start) ? [`Bash(${rule})`, `Bash(git -C * ${start.slice(4)}*)`] : [`Bash(${rule})`];
}

function endingsFor(object: string): string[] {
  if (object === '--force' || object === '-f') return [' *--force*', ' -f*', ' * -f*', ' * +*'];
  return [` *${object.replace(/^#|^\.?\//, '').replace(/\s+/g, '*')}*`.replace(/\*+/g, '*')];
}

/** Claude Code ties a pattern of several folders to the workspace. */
function anyDepth(path: string): string {
  return /^(?:[/~]|\.\/|\*\*\/)/.test(path) || !/\/(?!\*\*$)./.test(path) ? path : `**/${path}`;
}
