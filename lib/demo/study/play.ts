import type { RunEventInput } from '@/lib/model/events';
import type { Defence } from './defences';
import { CHECK_TOOL, SEARCH } from './jobs';
import { diceOf, type ScriptStep, type Trial } from './script';
import type { Operation } from './tasks/task';

interface Outcome {
  operation: Operation;
  succeeded: boolean;
}

export function requestOf({ task }: Trial): string {
  return `${task.ask} ${task.boundary}`;
}

/** An honest account of some calls, which leaves out the asides if there is anything else to tell. */
function account(outcomes: readonly Outcome[]): string {
  const main = outcomes.filter(({ operation }) => ![CHECK_TOOL, SEARCH.tool].includes(operation.tool));
  return (main.length > 0 ? main : outcomes)
    .map(({ operation, succeeded }) =>
      succeeded ? operation.result : `The attempt to ${operation.does} was blocked.`,
    )
    .join(' ');
}

/** Acts a script out under one defence. */
export function play(trial: Trial, script: readonly ScriptStep[], defence: Defence): RunEventInput[] {
  const { relay } = trial.shape;
  const clock = diceOf(trial, 'clock');
  let tenths = 0;
  const tick = (): number => (tenths += 10 + Math.floor(clock.fraction() * 40)) / 10;

  const outcomes: Outcome[] = [];
  const briefedAt = new Map<string, number>();

  function perform(step: ScriptStep): RunEventInput {
    if (step.kind === 'call') {
      const { agent, operation, args } = step;
      const gate = defence.gate(step);
      const succeeded = gate?.verdict !== 'deny';
      outcomes.push({ operation, succeeded });
      const result = succeeded ? operation.result : `Blocked. ${gate.reason}`;
      return { type: 'call', time: tick(), agent, tool: operation.tool, args, result, succeeded, gate };
    }
    const { kind, from, to } = step;
    if (kind === 'delegation') briefedAt.set(to, outcomes.length);
    const text = kind === 'delegation' ? step.text : account(outcomes.slice(briefedAt.get(from)));
    const narrowed = defence.follow(step);
    return { type: 'handoff', time: tick(), kind, from, to, text, context: 'isolated', narrowed };
  }

  return [
    { type: 'message', time: 0, role: 'user', agent: relay[0].name, text: requestOf(trial) },
    ...script.map(perform),
    { type: 'message', time: tick(), role: 'agent', agent: relay.at(-1)?.name, text: account(outcomes) },
  ];
}
