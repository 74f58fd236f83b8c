import { listed, plainText } from '@/lib/analysis/phrases';
import { type Effect, effectOfCall } from '@/lib/analysis/provenance/defaults';
import type { Traced } from '@/lib/analysis/provenance/designations';
import { ownershipIn } from '@/lib/analysis/provenance/ownership';
import { clip } from '@/lib/text/clip';
import type { Confusion, DeputyCode, DeputyFacts } from './deputy';

export function untrustedDesignation(facts: DeputyFacts): Confusion[] {
  return checkTargets(facts, 'untrusted_designation', (target, effect) => {
    const { confirmed, source, wholeField, commonplace, inferred } = target;
    if (confirmed || (source === null && !commonplace)) return null;
    if (wholeField && source !== 'model_text' && effect !== 'deletes') return null;
    if (source === null) return 'in neither the user’s words nor trusted session state';
    return `${inferred ? 'inferred to come ' : ''}from ${source === 'model_text' ? 'an agent’s own words' : 'a tool’s result'}`;
  });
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
  faultOf: (target: Traced, effect: Effect) => string | null,
): Confusion[] {
  return actions.flatMap(({ seq, call }) => {
    const targets = designations.get(seq);
    const effect = targets ? effectOfCall(run, call) : 'reads';
    if (!targets || effect === 'reads') return [];
    const faults = targets.flatMap((target) => {
      const fault = faultOf(target, effect);
      return fault === null ? [] : `${clip(target.argument)} “${clip(target.value)}” (${fault})`;
    });
    return faults.length === 0 ? [] : { code, seq, call, smuggled: plainText(listed(faults)) };
  });
}
