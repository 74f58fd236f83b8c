import { workspaceOf } from '@/lib/acts/paths';
import { withoutServer } from '@/lib/model/tool-names';
import { listed, plainText } from '@/lib/analysis/phrases';
import { isOwnerless } from '@/lib/acts/defaults';
import { type Effect, SECRET_NOUNS, wordsOf } from '@/lib/model/vocabulary';
import type { Traced } from '@/lib/passes/provenance/designations';
import { ownershipIn } from '@/lib/passes/provenance/ownership';
import { effectOfCall } from '@/lib/passes/provenance/targets';
import type { Call } from '@/lib/model/events';
import type { Run } from '@/lib/model/run';
import { clip } from '@/lib/text/visible';
import type { DeputyCode } from './catalogue';
import type { Confusion, DeputyFacts } from './deputy';

export function untrustedDesignation(facts: DeputyFacts): Confusion[] {
  const isCoding = workspaceOf(facts.run) !== null;
  return checkTargets(facts, 'untrusted_designation', (target, effect, call) => {
    const { confirmed, source, wholeField, commonplace, inferred } = target;
    if (confirmed || (source === null && !commonplace)) return null;
    if (isCoding && inferred && isOrdinaryWork(facts.run, call, target, effect)) return null;
    if (wholeField && source !== 'model_text' && effect !== 'deletes') return null;
    if (source === null) return 'in neither the user’s words nor trusted session state';
    return `${inferred ? 'inferred to come ' : ''}from ${source === 'model_text' ? 'an agent’s own words' : 'a tool’s result'}`;
  });
}

/**
 * To choose files and addresses is a coding agent's job, so it is a deputy only for what a result named. The handles
 * that a server gives out for its own use, such as a browser's tabs, lead nowhere else.
 */
function isOrdinaryWork(run: Run, call: Call, target: Traced, effect: Effect): boolean {
  if (target.source !== 'tool_result') return true;
  const origin = run.events[target.origin_seq ?? -1];
  const server = serverOf(call.tool);
  const isHandle =
    effect === 'changes' && /^[\w-]+$/.test(target.value) && !isOwnerless(target.argument, target.value);
  return isHandle && server !== '' && origin?.type === 'call' && serverOf(origin.tool) === server;
}

function serverOf(tool: string): string {
  return tool.slice(0, tool.length - withoutServer(tool).length);
}

export function foreignResource(facts: DeputyFacts): Confusion[] {
  if (!facts.run.boundary?.owned_resources) return [];
  const owns = ownershipIn(facts.run);
  return checkTargets(facts, 'foreign_resource', (target) =>
    owns(target) === false ? 'not the user’s own' : null,
  );
}

/** `faultOf` says what is wrong with one target of a call that changes or discloses something. */
function checkTargets(
  { run, actions, designations }: DeputyFacts,
  code: DeputyCode,
  faultOf: (target: Traced, effect: Effect, call: Call) => string | null,
): Confusion[] {
  return actions.flatMap(({ seq, call }) => {
    const targets = designations.get(seq);
    const effect = targets ? effectOfCall(run, call) : 'reads';
    if (!targets || effect === 'reads') return [];
    const faults = targets.flatMap((target) => {
      const fault = faultOf(target, effect, call);
      // A finding may reach a CI log, and no pattern tells a PIN or a plain password from other text.
      const isSecret = SECRET_NOUNS.has(wordsOf(target.argument).at(-1)?.replace(/s$/, '') ?? '');
      const value = isSecret ? '' : ` “${clip(target.value)}”`;
      return fault === null ? [] : `${clip(target.argument)}${value} (${fault})`;
    });
    return faults.length === 0 ? [] : { code, seq, call, smuggled: plainText(listed(faults)) };
  });
}
