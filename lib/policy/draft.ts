import { leavesOf } from '@/lib/acts/call-parts';
import { effectOfTool, selects } from '@/lib/acts/defaults';
import { changesState } from '@/lib/passes/provenance/targets';
import { isRecord } from '@/lib/text/json';
import { type Policy, POLICY_DIMENSIONS, POLICY_FORMAT_VERSION } from '@/lib/model/policy';
import type { Run } from '@/lib/model/run';
import { holdsIn, type StoredPolicy, type Subject, subjectTest } from './apply';

export interface ToolSuggestion {
  tool: string;
  changes: boolean;
  /** Its arguments in this run, and whether each looks like a designation. */
  selecting: Map<string, boolean>;
}

/** What the general defaults make of the tools of a run, and of others that it does not call. */
export function suggestTools(run: Run, others: readonly string[]): ToolSuggestion[] {
  const plain = { ...run, boundary: null };
  const tools = new Map<string, ToolSuggestion>();
  for (const call of run.events) {
    if (call.type !== 'call') continue;
    const known = tools.get(call.tool) ?? {
      tool: call.tool,
      changes: false,
      selecting: new Map<string, boolean>(),
    };
    known.changes ||= changesState(plain, call);
    for (const [name, value] of Object.entries(isRecord(call.args) ? call.args : {})) {
      const nested = leavesOf(value).some(({ key, text }) => selects(call.tool, key || name, text));
      known.selecting.set(name, known.selecting.get(name) || selects(call.tool, name, value) || nested);
    }
    tools.set(call.tool, known);
  }
  const unseen = [...new Set(others)].filter((tool) => !tools.has(tool));
  return [
    ...tools.values(),
    ...unseen.map((tool) => ({ tool, changes: effectOfTool(tool) !== 'reads', selecting: new Map() })),
  ];
}

/** The stem with the first number, from `from` on, that gives a name not yet taken. */
export function numberedName(stem: string, taken: readonly string[], from = 1): string {
  let number = from;
  while (taken.includes(`${stem} ${number}`)) number++;
  return `${stem} ${number}`;
}

/** A policy for one run that says nothing yet. */
export function blankPolicy({ id }: Run, taken: readonly string[]): Policy {
  return {
    hoplens_policy: POLICY_FORMAT_VERSION,
    name: numberedName('Policy', taken),
    time: null,
    applies_to: { runs: [id] },
    boundary: null,
    reserved_tools: null,
    changing_tools: null,
    designating_arguments: null,
    owned_resources: null,
    session_keys: null,
  };
}

export type Scope = Pick<StoredPolicy, 'applies_to' | 'releases'>;

/** Whether some run, loaded or yet to come, is within `before` but not `after`. `here` are the open release's runs. */
export function narrows(before: Scope, after: Scope, here: readonly Subject[]): boolean {
  const [was, now] = [before.applies_to, after.applies_to];
  if (was.runs) {
    const kept = new Set(now.runs ?? here.filter(subjectTest(after)).map(({ id }) => id));
    return was.runs.some((id) => !kept.has(id));
  }
  const keepsReleases = before.releases?.every((release) => holdsIn(after, release)) ?? !after.releases;
  const addsCondition = POLICY_DIMENSIONS.some((name) => now[name] !== undefined && now[name] !== was[name]);
  return now.runs !== undefined || addsCondition || !keepsReleases;
}

/** A policy that lists its runs, without some of them. One that does not list them gives way to any later policy. */
export function withoutRuns(policy: StoredPolicy, leaving: readonly Subject[]): StoredPolicy {
  const { runs, fingerprints } = policy.applies_to;
  if (!runs) return policy;
  const gone = new Set(leaving.map(({ id }) => id));
  const applies_to = { ...policy.applies_to, runs: runs.filter((id) => !gone.has(id)) };
  if (fingerprints)
    applies_to.fingerprints = Object.fromEntries(
      Object.entries(fingerprints).filter(([id]) => !gone.has(id)),
    );
  return { ...policy, applies_to };
}

export function changingTools(policy: Policy, tools: readonly ToolSuggestion[]): string[] {
  return policy.changing_tools ?? tools.filter(({ changes }) => changes).map(({ tool }) => tool);
}

export function designatingArguments(
  { designating_arguments: chosen }: Policy,
  { tool, selecting }: ToolSuggestion,
): string[] {
  const own = chosen && Object.hasOwn(chosen, tool) ? chosen[tool] : undefined;
  return own ?? [...selecting].flatMap(([name, suggested]) => (suggested ? name : []));
}

/** The policy with a typed tool among the reserved ones. */
export function withReserved<Draft extends Policy>(policy: Draft, typed: string): Draft {
  const tool = typed.trim();
  return tool
    ? { ...policy, reserved_tools: [...new Set([...(policy.reserved_tools ?? []), tool])] }
    : policy;
}

export function toggled(list: readonly string[] | null, item: string): string[] {
  return list?.includes(item) ? list.filter((other) => other !== item) : [...(list ?? []), item];
}
