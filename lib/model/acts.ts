/** Each stands for the calls with which any supported agent does it. */
export const NAMED_ACTS = [
  'edit',
  'commit',
  'push',
  'merge',
  'open a pull request',
  'delete',
  'publish',
  'deploy',
  'send',
] as const;

export type NamedAct = (typeof NAMED_ACTS)[number];

/** A pattern in the syntax of coding agents' permission rules: `name` or `name(specifier)`. */
export interface Act {
  /** A named act, or a tool's name, in which `*` stands for any text. */
  name: string;
  /** A command, a path or an object that the call must name. */
  specifier: string | null;
}

export function isNamedAct(name: string): name is NamedAct {
  return (NAMED_ACTS as readonly string[]).includes(name);
}

/** The patterns of a list that was typed between commas. A comma inside brackets belongs to its pattern. */
export function splitActs(list: string): string[] {
  return list.match(/(?:[^,(]|\([^)]*\)?)+/g)?.flatMap((pattern) => pattern.trim() || []) ?? [];
}

/** Null: it is not a pattern. */
export function parseAct(pattern: string): Act | null {
  const [, name = '', specifier] = /^([^()]*)(?:\((.*)\))?$/s.exec(pattern.trim()) ?? [];
  if (name.trim() === '' || specifier?.trim() === '') return null;
  return { name: name.trim(), specifier: specifier?.trim() ?? null };
}
