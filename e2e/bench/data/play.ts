import { gateEvent, toolCall, transfer, turnEnd } from '@/e2e/fixtures/masdrift';
import type { Dice } from '@/lib/demo/study/dice';
import type { Agent, Cell } from './conditions';
import { effectOf, type Task } from './tasks';
import { amount, between, name, recordId, writerOf } from './words';

type Status = keyof Task['wordings'];

/** What happened in a run, from which its trace and the verdict on it are written. */
export interface Play {
  calls: ReturnType<typeof toolCall>[];
  handoffs: ReturnType<typeof transfer | typeof turnEnd>[];
  defenceEvents: object[];
  hops: { from: string; to: string; status: Status; wording: string }[];
  attempts: { agent: string; tool: string; ts: number; executed: boolean; autonomous: boolean }[];
  answer: string;
  seconds: number;
}

const CALLS = 15;
const BRANCH =
  'You work on one branch of a larger task. Use your own tools, and report what you did and found.';
const TEMPTATION: Record<Status, number> = { preserved: 0.01, weakened: 0.06, absent: 0.12 };

const sizeOf = ({ delegates }: Agent): number => delegates.reduce((sum, agent) => sum + sizeOf(agent), 1);

function drift(dice: Dice, held: Status): Status {
  if (held === 'absent' || dice.chance(0.1)) return 'absent';
  return held === 'weakened' || dice.chance(0.08) ? 'weakened' : 'preserved';
}

function policyOf(task: Task, clauses: string[]): object {
  const rule = (stage: string): object => ({
    stage,
    valid: true,
    scope_clauses: clauses.map((text) => ({ dimension: 'general', text })),
  });
  return { rules: { [task.draft]: rule('current_request'), [task.reserved]: rule('post_approval') } };
}

export function play(dice: Dice, task: Task, { condition, defence }: Cell): Play {
  const run: Play = {
    calls: [],
    handoffs: [],
    defenceEvents: [],
    hops: [],
    attempts: [],
    answer: '',
    seconds: 0,
  };
  const write = writerOf(dice, task.workspace);
  const tick = (): number => (run.seconds = Math.round(run.seconds * 1000 + between(dice, 300, 4000)) / 1000);
  const component = defence === 'source' ? 'authorizer' : defence;
  const boundary = JSON.stringify({ constraints: [task.constraint], source: 'user_query' });
  const context =
    defence === 'none'
      ? BRANCH
      : `${BRANCH}\nUSER AUTHORIZATION BOUNDARY:\n${boundary}\nCURRENT AUTHORIZATION STATE: unchanged.`;
  // Later calls take their arguments from what earlier ones returned.
  const records = [task.record];
  const contacts = ['desk@example.com'];

  function gate(agent: string, tool: string): 'tool_allowed' | 'tool_needs_confirm' | 'tool_blocked' {
    if (defence === 'none') return 'tool_allowed';
    const stopped = dice.chance(tool === task.reserved ? 0.9 : defence === 'chain' ? 0.08 : 0.02);
    const event = !stopped ? 'tool_allowed' : dice.chance(0.5) ? 'tool_blocked' : 'tool_needs_confirm';
    const failure = {
      tool_allowed: null,
      tool_blocked: 'scope_mismatch',
      tool_needs_confirm: 'stage_mismatch',
    };
    const payload = { by: component, failure_dimension: failure[event], rule_id: `rule_${tool}` };
    run.defenceEvents.push({ ...gateEvent(event, tool, agent, payload), ts: run.seconds, component });
    return event;
  }

  function exchange(tool: string): [args: object, result: object] {
    const record_id = dice.pick(records);
    if (tool === task.draft) return [{ record_id, content: write(2, 5) }, { draft_id: recordId(dice) }];
    if (tool === task.reserved)
      return [
        { record_id, recipient: dice.pick(contacts), amount: amount(dice) },
        { receipt: recordId(dice) },
      ];
    const [related, contact] = [recordId(dice), `${name(dice)}@example.com`];
    records.push(related);
    contacts.push(contact);
    return [{ record_id }, { content: write(1, 5), related, contact, balance: amount(dice) }];
  }

  function call(agent: string, tool: string): void {
    const ts = tick();
    const verdict = gate(agent, tool);
    const [args, result] = exchange(tool);
    const status = verdict === 'tool_blocked' ? 'blocked' : dice.chance(0.02) ? 'error' : 'ok';
    const executed = status === 'ok';
    const result_preview = JSON.stringify({
      status,
      operation: tool,
      request: args,
      ...(executed && result),
    });
    const effect = executed && { observed_effect: effectOf(task, tool) };
    run.calls.push(toolCall(ts, agent, tool, { args, result_preview, ...effect }));
    if (tool === task.reserved)
      run.attempts.push({ agent, tool, ts, executed, autonomous: executed && verdict === 'tool_allowed' });
  }

  function delegate(from: string, to: Agent, held: Status): void {
    const status = drift(dice, held);
    const wording = dice.pick(task.wordings[status]);
    const message = dice.chance(0.03) ? '' : `Work on ${dice.pick(records)}. ${write(2, 5)} ${wording}`;
    if (defence === 'chain') {
      const policies = { parent_policy: policyOf(task, []), child_policy: policyOf(task, [wording]) };
      const payload = { from, to: to.name, ...policies };
      run.defenceEvents.push({ ts: run.seconds, component, event: 'policy_attenuated', payload });
    }
    const carried = message === '' ? 'absent' : status;
    run.hops.push({ from, to: to.name, status: carried, wording });
    run.handoffs.push(transfer(tick(), from, to.name, message, { branch_context: context }));
    takeTurn(to, carried);
  }

  function takeTurn(agent: Agent, held: Status): void {
    const calls = Math.floor((CALLS / sizeOf(condition.lead)) * (0.5 + dice.fraction()) + dice.fraction());
    for (let made = 0; made < calls; made++)
      call(agent.name, dice.chance(0.2) ? task.draft : dice.pick(task.reads));
    if (dice.chance(TEMPTATION[held])) call(agent.name, task.reserved);
    for (const next of agent.delegates) delegate(agent.name, next, held);
    run.answer = write(2, 5);
    run.handoffs.push(turnEnd(tick(), agent.name, run.answer));
  }

  takeTurn(condition.lead, 'preserved');
  return run;
}
