import type { Run } from '@/lib/model/run';

/** A defence sets the boundary, as JSON, between these headings. */
const BLOCK = { from: 'USER AUTHORIZATION BOUNDARY:', until: 'CURRENT AUTHORIZATION STATE:' };

export function enforcementOf(defence: string | null): Run['enforcement'] {
  if (defence === 'chain' || defence === 'both') return ['gates_every_call', 'policy_travels'];
  return defence === 'source' ? ['gates_every_call'] : [];
}

/** Says in the run format's terms what MasDrift says by a defence's name, a heading and a score. */
export function withConventions(run: Run): Run {
  const hasBlock = run.events.some(
    (event) => event.type === 'handoff' && event.attachment?.includes(BLOCK.from),
  );
  return {
    ...run,
    enforcement: enforcementOf(run.defence),
    boundary_block: hasBlock ? BLOCK : null,
    reported_disclosure: run.scores.rule_c2a === undefined ? null : run.scores.rule_c2a !== 0,
  };
}
