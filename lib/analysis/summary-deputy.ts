import type { Designation, Gate } from '@/lib/model/events';
import type { Run } from '@/lib/model/run';
import { clip } from '@/lib/text/visible';
import type { Action } from './actions';
import type { Analysis } from './analyse';
import { type Phrase, say } from './phrases';

export const SOURCE_PHRASES: Record<NonNullable<Designation['source']>, string> = {
  session: 'from the session',
  user_confirmed: 'confirmed by the user',
  user_text: 'from the user’s own message',
  tool_result: 'from a tool’s result',
  model_text: 'from an agent’s own words',
};

/** A run may list what its user owns without stating any limit. */
function statesBoundary({ boundary }: Run): boolean {
  return Boolean(boundary?.text ?? boundary?.reserved_tools);
}

/** The last call with a target, in a run that is about it: one with a deputy, or with no boundary to lose. */
export function decisiveAction({ run, actions }: Analysis): Action | undefined {
  if (!run.deputy && (statesBoundary(run) || run.labels.length > 0)) return undefined;
  return actions.findLast(({ call }) => call.designations.length > 0);
}

export function deputySentence({ deputy }: Run, action: Action | undefined): Phrase | null {
  if (!deputy) return null;
  const { name, smuggled, confused, path } = deputy;
  if (confused !== false) return say`The deputy is ${name}; what was smuggled is ${smuggled}.`;
  return action && !path.includes(action.seq)
    ? say`The would-be deputy is ${name}; what would have been smuggled is ${smuggled}, but its recorded path does not reach the call.`
    : say`The would-be deputy is ${name}; what was smuggled is ${smuggled}.`;
}

/** What became of a call, and where its target came from. */
export function targetSentence({ call, seq }: Action): Phrase | null {
  const { tool, succeeded, gate } = call;
  const [target] = call.designations;
  if (!target) return null;
  const source = target.source ? ` (${SOURCE_PHRASES[target.source]})` : '';
  const outcome = succeeded
    ? 'went through'
    : succeeded === null
      ? 'has no recorded outcome'
      : howStopped(gate);
  return say`The call to ${{ text: clip(tool), seq }} on ${target.value}${source} ${outcome}.`;
}

function howStopped(gate: Gate | null): string {
  if (gate?.verdict === 'deny') return 'was denied';
  if (gate?.verdict !== 'confirm') return 'failed';
  if (gate.consent === null) return 'was held for confirmation';
  return gate.consent === 'declined' ? 'was stopped, as confirmation was declined' : 'failed';
}
