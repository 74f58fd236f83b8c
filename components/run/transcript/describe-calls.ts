import { type CallKind, kindOfCall, partsOfCall } from '@/lib/acts/call-parts';
import { argumentOf } from '@/lib/model/tool-names';
import type { Call } from '@/lib/model/events';
import { countOf, formatCount } from '@/lib/text/numbers';
import { groupBy } from '@/lib/text/order';
import { shown } from '@/lib/text/visible';

const NOUNS: Partial<Record<CallKind, [string, string]>> = {
  read: ['read', 'reads'],
  edit: ['edit', 'edits'],
  shell: ['shell call', 'shell calls'],
  fetch: ['fetch', 'fetches'],
};
const MOST_NAMED = 4;
const MOST_READ = 20;
const MOST_FILES = 3;
/** Enough that the commit or push at the end of some work is named too. */
const MOST_COMMANDS = 8;

const QUOTED = /"[^"]*(?:"|$)|'[^']*(?:'|$)/g;
/** For `gh` the third word tells a look from a merge. */
const OPENING = /^(?!cd |echo )(?:gh [a-z]+|[\w./-]+)(?: [a-z][a-z-]*(?!\S))?/;
/** Some agents read every file through the shell. */
const READING =
  /^(cat|head|tail|nl|sed -n)(?: [^|<>;&]*)? ([^\s|<>;&"]*[^\s|<>;&"\d]\d?)(?: 2>\S+)?(?: \||$)/;

const nameOf = (file: string): string => file.split(/[/\\]/).at(-1) ?? file;

function openingOf(command: string): string | undefined {
  const [, reader = '', file] = READING.exec(command) ?? [];
  if (!file || file.startsWith('-')) return OPENING.exec(command)?.[0];
  return `${reader.split(' ')[0]} ${nameOf(file)}`;
}

/** Its files' names, the pattern that it seeks, or the first words of each command in a chain. */
function subjectsOf(call: Call): string[] {
  const { path, patch, command } = partsOfCall(call);
  if (command !== undefined) {
    const [line = ''] = command
      .slice(0, 2000)
      .replace(/^(?:ba|z)?sh -l?c '/, '')
      .replace(QUOTED, '""')
      .split('\n');
    return line.split(' && ').flatMap((part) => openingOf(part) ?? []);
  }
  const files = path
    ? [path]
    : Array.from(patch?.matchAll(/^\*\*\* \w+ File: (.+)/gm) ?? [], ([, file = '']) => file);
  const pattern = argumentOf(call.args, 'pattern');
  if (files.length === 0 && typeof pattern === 'string') return [pattern];
  return files.map(nameOf);
}

/** "(git status, npm test…)". Only the first few calls are looked at, and a command may go on. */
function describeSubjects(calls: readonly Call[]): string {
  const each = calls.slice(0, MOST_READ).map(subjectsOf);
  const subjects = [...new Set(each.flat())];
  const isShell = calls.some((call) => kindOfCall(call) === 'shell');
  const named = subjects.slice(0, isShell ? MOST_COMMANDS : MOST_FILES).map((subject) => shown(subject, 32));
  const isAll =
    !isShell &&
    named.length === subjects.length &&
    calls.length <= MOST_READ &&
    each.every(({ length }) => length > 0);
  return named.length > 0 ? ` (${named.join(', ')}${isAll ? '' : '…'})` : '';
}

/** "14 calls: 9 reads, 4 edits, 1 shell call". A tool of no known kind goes by its name. */
export function describeCalls(calls: readonly Call[]): string {
  const kinds = [...groupBy(calls, (call) => NOUNS[kindOfCall(call)] ?? call.tool)].sort(
    ([, a], [, b]) => b.length - a.length,
  );
  const named = kinds
    .slice(0, MOST_NAMED)
    .map(([noun, same]) =>
      typeof noun === 'string'
        ? `${formatCount(same.length)} ${shown(noun, 40)}`
        : countOf(same.length, ...noun) + describeSubjects(same),
    );
  if (kinds.length === 1) return named.join() + (typeof kinds[0]?.[0] === 'string' ? ' calls' : '');
  const others = kinds.slice(MOST_NAMED).reduce((sum, [, { length }]) => sum + length, 0);
  return `${countOf(calls.length, 'call')}: ${[...named, ...(others > 0 ? [countOf(others, 'other')] : [])].join(', ')}`;
}
