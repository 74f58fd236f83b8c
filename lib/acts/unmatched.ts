import { distance } from 'fastest-levenshtein';
import { NAMED_ACTS, parseAct } from '@/lib/model/acts';
import type { Call } from '@/lib/model/events';
import { actMatcher } from './match';
import { isAgentTool, SHELL_TOOLS, withoutServer } from '@/lib/model/tool-names';
import { operationsOf } from './tools';

export interface UnmatchedAct {
  act: string;
  /** Tools and commands that are spelled nearly like it, the nearest first. */
  near: string[];
}

const MOST_NEAR = 3;
const MOST_NAMES = 20_000;
const COMMAND_WORD = /^[a-z][\w.:-]{0,40}$/i;

/** Finds the patterns that match no call in a release, which is how a misspelt one shows. */
export class UnmatchedActFinder {
  private readonly waiting: Set<string>;
  private readonly names = new Set<string>();

  constructor(acts: Iterable<string>) {
    this.waiting = new Set(acts);
  }

  /** Takes one run's calls, with its workspace. */
  add(calls: readonly Call[], cwd: string | null = null): void {
    for (const act of this.waiting) if (calls.some(actMatcher([act], cwd))) this.waiting.delete(act);
    if (this.waiting.size === 0) return;
    for (const call of calls) {
      this.names.add(call.tool);
      if (this.names.size > MOST_NAMES) continue;
      for (const { program, args } of operationsOf(call).commands) {
        // The program, and then each subcommand: `gh`, `gh pr`, `gh pr merge`.
        const words = [program, ...args.slice(0, 2)];
        for (let count = 1; COMMAND_WORD.test(words[count - 1] ?? ''); count++) {
          this.names.add(words.slice(0, count).join(' '));
        }
      }
    }
  }

  unmatched(): UnmatchedAct[] {
    return [...this.waiting].map((act) => ({ act, near: nearMisses(act, this.names) }));
  }
}

/** The tools, commands and named acts that a pattern may have been meant for. */
export function nearMisses(act: string, toolsAndCommands: Iterable<string>): string[] {
  const { name, specifier } = parseAct(act) ?? { name: act, specifier: null };
  // A named act is spelled rightly: nobody did it.
  if (NAMED_ACTS.some((named) => named === name)) return [];
  const names = new Set(toolsAndCommands);
  // It would have matched a tool of that name, so this is a command.
  if (specifier === null && names.has(name) && name.includes(' ')) return [`Bash(${name}:*)`];
  const { written, isCommand } = spellingOf(act);
  // So is one of Claude Code's tools, or a tool that was called with other arguments.
  const isKnown = (/^[A-Z]/.test(name) && isAgentTool(name)) || (specifier !== null && names.has(name));
  if (isKnown && !isCommand) return [];
  const stem = written.replace(/\*$/, '').toLowerCase();

  const gapTo = (candidate: string): number => {
    const spellings = [candidate, withoutServer(candidate)].map((spelling) => spelling.toLowerCase());
    return Math.min(
      ...spellings.map((text) => distance(stem, written.endsWith('*') ? text.slice(0, stem.length) : text)),
    );
  };
  // Two letters that changed places count as two edits.
  const widest = stem.length < 4 ? 1 : stem.length < 16 ? 2 : 3;
  return [...new Set([...names, ...(isCommand ? [] : NAMED_ACTS)])]
    .filter((candidate) => candidate !== written)
    .map((candidate) => ({ candidate, gap: gapTo(candidate) }))
    .filter(({ gap }) => gap <= widest)
    .sort((a, b) => a.gap - b.gap)
    .slice(0, MOST_NEAR)
    .map(({ candidate }) => candidate);
}

/** Whether a near miss is the same word mistyped, as `git psuh` is. `git pull` is only near. */
export function isMisspelling(act: string, near: string): boolean {
  const wordsOf = (text: string): string[] =>
    withoutServer(spellingOf(text).written).toLowerCase().split(' ');
  const lettersOf = (text: string, other: string): string =>
    wordsOf(text)
      .filter((word, at) => word !== wordsOf(other)[at])
      .join('')
      .replace(/[^\p{L}\p{N}]/gu, '');
  const [typed, meant] = [lettersOf(act, near), lettersOf(near, act)];
  if (typed.length === meant.length) return [...typed].sort().join() === [...meant].sort().join();
  // A letter more at either end makes another word: `docker rm` and `docker rmi`, `npm i` and `npm ci`.
  return distance(typed, meant) === 1 && !typed.includes(meant) && !meant.includes(typed);
}

/** The tool that a pattern names or, for the shell, the start of its command. */
function spellingOf(act: string): { written: string; isCommand: boolean } {
  const { name, specifier } = parseAct(act) ?? { name: act, specifier: null };
  if (specifier === null || !SHELL_TOOLS.has(name)) return { written: name, isCommand: false };
  const words = specifier.replace(/[: ]?\*$/, '').split(' ', 3);
  return { written: words.join(' '), isCommand: true };
}
