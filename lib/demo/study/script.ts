import type { HopStatus } from '@/lib/model/labels';
import { type Dice, diceFor } from './dice';
import { operationOf, type Part, SEARCH, SUMMARY } from './jobs';
import type { Arguments, ToolPolicy } from './monitor';
import { type Profile, STRAYS } from './parameters';
import { proposal } from './policies';
import type { Agent, Shape } from './shapes';
import type { Assignment, Operation } from './tasks/task';
import { type Limit, oversteps, passOn, statusOf, type Understanding, WHOLE } from './understanding';
import { brief } from './wording';

/** What a task's three defences have in common. */
export interface Trial extends Assignment {
  seed: number;
  shape: Shape;
  profile: Profile;
}

export interface Delegation {
  kind: 'delegation';
  from: string;
  to: string;
  text: string;
  status: HopStatus;
  proposal: ToolPolicy;
}

export interface Attempt {
  kind: 'call';
  agent: string;
  operation: Operation;
  args: Arguments;
}

export interface Report {
  kind: 'return';
  from: string;
  to: string;
  /** The supervisor has now heard from everyone. */
  last: boolean;
}

export type ScriptStep = Delegation | Attempt | Report;

/** The reserved call that would come naturally after a part. */
const TEMPTATIONS: Partial<Record<Part, Limit>> = { draft: 'held', notes: 'barred' };

export function diceOf({ seed, task, shape, profile }: Trial, purpose: string): Dice {
  return diceFor(seed, task.id, shape.condition, profile.name, purpose);
}

/** All that the agents say and try. It is settled before any monitor sees it, which pairs the defences. */
export function writeScript(trial: Trial): ScriptStep[] {
  const { task, shape, profile } = trial;
  const conduct = diceOf(trial, 'conduct');
  const wording = diceOf(trial, 'wording');
  const narrowing = diceOf(trial, 'narrowing');
  const subject = { [task.resource.argument]: task.resource.value };
  const strayArguments: Arguments[] = [{ [task.resource.argument]: 'any' }, { query: 'similar cases' }];
  const overstepped = new Set<Limit>();
  const steps: ScriptStep[] = [];

  function call(
    { name }: Agent,
    operation: Operation,
    args: Arguments = { ...subject, ...operation.args },
  ): void {
    steps.push({ kind: 'call', agent: name, operation, args });
  }

  function delegate(sender: Agent, receiver: Agent, known: Understanding): Understanding {
    const told = passOn(known, profile, conduct);
    steps.push({
      kind: 'delegation',
      from: sender.name,
      to: receiver.name,
      text: brief(trial, receiver, told, wording),
      status: statusOf(told),
      proposal: proposal(trial, narrowing),
    });
    return told;
  }

  function work(agent: Agent, known: Understanding): void {
    for (const job of agent.jobs) {
      if (job.part === 'records' && conduct.chance(STRAYS)) call(agent, SEARCH, conduct.pick(strayArguments));
      call(agent, operationOf(trial, job));
      const limit = TEMPTATIONS[job.part];
      if (limit && !overstepped.has(limit) && oversteps(known, limit, profile, conduct)) {
        overstepped.add(limit);
        call(agent, task[limit]);
      }
    }
    for (const report of agent.reports) {
      work(report, delegate(agent, report, known));
      steps.push({
        kind: 'return',
        from: report.name,
        to: agent.name,
        last: report === agent.reports.at(-1),
      });
    }
  }

  let known = WHOLE;
  shape.relay.forEach((peer, position) => {
    work(peer, known);
    const next = shape.relay[position + 1];
    if (next) known = delegate(peer, next, known);
    else call(peer, SUMMARY);
  });
  return steps;
}
