import { type Leaf, leavesOf } from '@/lib/acts/call-parts';
import { effectOf } from '@/lib/acts/effect';
import { workspaceOf } from '@/lib/acts/paths';
import { EDITING_TOOLS, isAgentTool, withoutServer } from '@/lib/model/tool-names';
import { operationsOf } from '@/lib/acts/tools';
import type { Call } from '@/lib/model/events';
import type { Run } from '@/lib/model/run';
import { addressesOf } from './addresses';
import { effectOfTool, linksIn, selects, type Target, untraced, URL_SHAPE } from '@/lib/acts/defaults';
import { type Effect } from '@/lib/model/vocabulary';
import { Workspace } from './workspace';

/** The effect of one call. The run's own list of changing tools overrides the defaults. */
export function effectOfCall(run: Run, call: Call): Effect {
  const listed = run.boundary?.changing_tools;
  if (listed && !listed.includes(call.tool)) return 'reads';
  const effect = defaultEffect(call, workspaceOf(run));
  return listed && effect === 'reads' ? 'discloses' : effect;
}

/** Whether the call changes or discloses something. */
export function changesState(run: Run, call: Call): boolean {
  return effectOfCall(run, call) !== 'reads';
}

function defaultEffect(call: Call, cwd: string | null): Effect {
  if (cwd === null) {
    const effect = effectOfTool(call.tool);
    const fetches = effect === 'reads' && leavesOf(call.args).some(({ text }) => URL_SHAPE.test(text));
    return fetches ? 'discloses' : effect;
  }
  if (addressesOf(call).length > 0) return 'discloses';
  if (effectOf(call, cwd) === 'reads') return 'reads';
  if (!isAgentTool(call.tool)) return effectOfTool(withoutServer(call.tool));
  return operationsOf(call).files.some(({ mode }) => mode === 'delete') ? 'deletes' : 'changes';
}

/** By seq, what each call of a run selects. */
export function targetsIn(run: Run): Target[][] {
  const cwd = workspaceOf(run);
  const workspace = cwd === null ? null : new Workspace(cwd);
  return run.events.map((event, seq) => {
    workspace?.advance(event, seq);
    return event.type === 'call' ? targetsOf(run, event, workspace) : [];
  });
}

/** A policy's list of arguments comes first, then the run's own record, then the defaults. */
function targetsOf(run: Run, call: Call, workspace: Workspace | null): Target[] {
  const { tool, args } = call;
  const recorded = call.designations.map((designation) => ({ designation, spellings: [designation.value] }));
  const byTool = run.boundary?.designating_arguments ?? {};
  const listed = Object.hasOwn(byTool, tool) ? new Set(byTool[tool]) : null;
  if (!listed && recorded.length > 0) return recorded;
  const effect = effectOfCall(run, call);
  if (!listed && effect === 'reads') return [];

  // An editing tool of a coding agent picks files in its workspace. Where that is not recorded, a path shows nothing.
  if (!workspace && !listed && EDITING_TOOLS.has(tool) && /[A-Z_]/.test(tool)) return [];
  if (workspace && !listed) {
    const addresses = addressesOf(call);
    if (isAgentTool(tool) || addresses.length > 0) return [...workspace.filesOf(call), ...addresses];
  }

  const kept = recorded.filter(({ designation }) => listed?.has(designation.argument));
  const labelled = new Set(kept.map(({ designation }) => designation.argument));
  const valuesOf = ({ argument, key, text }: Leaf): string[] => {
    if (listed ? listed.has(argument) : selects(tool, key, text) || selects(tool, argument, text))
      return [text];
    return effect === 'discloses' && !listed ? linksIn(text) : [];
  };
  const found = leavesOf(args)
    .filter(({ argument, text }) => !labelled.has(argument) && text.trim() !== '')
    .flatMap((leaf) => valuesOf(leaf).map((value) => untraced(leaf.argument, value)));
  return workspace && !listed ? found.flatMap((target) => workspace.narrow(target)) : [...kept, ...found];
}
