import type { Call } from '@/lib/model/events';
import { isRecord } from '@/lib/text/json';
import {
  argumentOf,
  COMMAND_ARGUMENTS,
  EDITING_TOOLS,
  FETCHING_TOOLS,
  FILE_ARGUMENTS,
  firstOf,
  READING_TOOLS,
  SHELL_TOOLS,
} from '@/lib/model/tool-names';

export type CallKind = 'read' | 'edit' | 'shell' | 'fetch' | 'other';

/** By the tool alone. What a shell line does is for `effectOf` to say. */
export function kindOfCall({ tool, args }: Call): CallKind {
  if (SHELL_TOOLS.has(tool)) return 'shell';
  if (EDITING_TOOLS.has(tool)) return argumentOf(args, 'command') === 'view' ? 'read' : 'edit';
  if (READING_TOOLS.has(tool)) return 'read';
  return FETCHING_TOOLS.has(tool) ? 'fetch' : 'other';
}

export interface Replacement {
  /** Null: the text is written whole, over whatever was there. */
  before: string | null;
  after: string;
}

/** A call's arguments, by what they mean. Each stands in exactly one part. */
export interface CallParts {
  path?: string;
  command?: string;
  patch?: string;
  replacements: Replacement[];
  /** Undefined where none is left. */
  rest: unknown;
}

const BEFORE = ['old_string', 'oldString', 'old_str'];
const AFTER = ['new_string', 'newString', 'new_str', 'content', 'file_text', 'new_source', 'insert_text'];
const PATCH = ['patchText', 'patch', 'input'];

export function partsOfCall(call: Call): CallParts {
  const kind = kindOfCall(call);
  let rest = call.args;
  const take = <Value>(names: string[], read: (value: unknown) => Value | undefined): Value | undefined => {
    const [name, given] = firstOf(rest, names);
    const value = read(given);
    if (value !== undefined) rest = without(rest, name);
    return value;
  };
  const parts: Omit<CallParts, 'rest'> = { replacements: [] };
  // A list of several commands is shown as it is.
  if (kind === 'shell')
    parts.command = take(
      COMMAND_ARGUMENTS.filter((name) => name !== 'commands'),
      commandLine,
    );
  if (kind === 'edit' && call.tool.endsWith('patch')) parts.patch = take(PATCH, textOf);
  if (kind === 'edit' || kind === 'read') parts.path = take(FILE_ARGUMENTS, pathOf);
  if (kind === 'edit') {
    const after = take(AFTER, textOf);
    parts.replacements =
      after === undefined
        ? (take(['edits'], replacementsOf) ?? [])
        : [{ before: take(BEFORE, textOf) ?? null, after }];
  }
  return { ...parts, rest };
}

function without(args: unknown, name: string): unknown {
  const kept = isRecord(args) ? Object.entries(args).filter(([key]) => key !== name) : [];
  return kept.length > 0 ? Object.fromEntries(kept) : undefined;
}

const textOf = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);

const pathOf = (value: unknown): string | undefined =>
  typeof value === 'string' && value.length < 1000 && /^.+$/.test(value) ? value : undefined;

/** Words are quoted as a shell would need them. */
function commandLine(value: unknown): string | undefined {
  if (!Array.isArray(value)) return textOf(value) || undefined;
  if (value.length === 0 || !value.every((word) => typeof word === 'string')) return undefined;
  return value
    .map((word) => (/^[\w./:=@%+,-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`))
    .join(' ');
}

/** A list of edits that say anything more stays among the other arguments, so that nothing goes unseen. */
function replacementsOf(edits: unknown): Replacement[] | undefined {
  if (!Array.isArray(edits) || edits.length === 0) return undefined;
  const replacements = edits.flatMap((edit: unknown) => {
    if (!isRecord(edit) || Object.values(edit).filter((value) => value !== false).length !== 2) return [];
    const [before, after] = [textOf(firstOf(edit, BEFORE)[1]), textOf(firstOf(edit, AFTER)[1])];
    return before === undefined || after === undefined ? [] : { before, after };
  });
  return replacements.length === edits.length ? replacements : undefined;
}

export interface Leaf {
  /** The key at the top, and the nearest one. Both are empty for a value that stands under none. */
  argument: string;
  key: string;
  text: string;
}

/** Every string and number inside a value, in order, however deeply nested. */
export function leavesOf(root: unknown): Leaf[] {
  const leaves: Leaf[] = [];
  const pending = [{ argument: '', key: '', value: root }];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { argument, key, value } = next;
    if (typeof value === 'string' || typeof value === 'number') {
      leaves.push({ argument, key, text: String(value) });
    } else if (typeof value === 'object' && value !== null) {
      for (const [name, child] of Object.entries(value).reverse()) {
        const nearest = Array.isArray(value) ? key : name;
        pending.push({ argument: argument || nearest, key: nearest, value: child });
      }
    }
  }
  return leaves;
}
