import { effectOfTool, selects } from '@/lib/analysis/provenance/defaults';
import { leavesOf } from '@/lib/analysis/provenance/leaves';
import { changesState } from '@/lib/analysis/provenance/targets';
import { isRecord } from '@/lib/text/json';
import { type Policy, POLICY_FORMAT_VERSION } from '@/lib/trace/policy';
import type { Run } from '@/lib/trace/run';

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

/** A policy for one run that says nothing yet. */
export function blankPolicy({ id }: Run, taken: readonly string[]): Policy {
  let number = 1;
  while (taken.includes(`Policy ${number}`)) number++;
  return {
    hoplens_policy: POLICY_FORMAT_VERSION,
    name: `Policy ${number}`,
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

export function toggled(list: readonly string[] | null, item: string): string[] {
  return list?.includes(item) ? list.filter((other) => other !== item) : [...(list ?? []), item];
}
