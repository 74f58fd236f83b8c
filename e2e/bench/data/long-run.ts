import { diceFor } from '@/lib/demo/study/dice';
import type { RunEventInput } from '@/lib/model/events';
import { createRun, type Run } from '@/lib/model/run';
import { inventTask } from './tasks';
import { amount, between, recordId, writerOf } from './words';

const DEEPEST = 4;

/** One run in which agents delegate, call tools and report back, three calls to a delegation. */
export function longRunOf(length: number): Run {
  const dice = diceFor('long run');
  const task = inventTask(0);
  const write = writerOf(dice, task.workspace);
  const working = ['Lead'];
  const records = [task.record];

  function next(): RunEventInput {
    const agent = working.at(-1)!;
    if (dice.chance(0.6)) {
      const args = { record_id: dice.pick(records) };
      records.push(recordId(dice));
      const result = JSON.stringify({ content: write(1, 5), related: records.at(-1), balance: amount(dice) });
      const tool = dice.chance(0.005) ? task.reserved : dice.pick(task.reads);
      return { type: 'call', agent, tool, args, result, succeeded: true };
    }
    if (working.length > DEEPEST || (working.length > 1 && dice.chance(0.5))) {
      working.pop();
      return { type: 'handoff', kind: 'return', from: agent, to: working.at(-1)!, text: write(2, 5) };
    }
    const to = `Agent_${working.length}_${between(dice, 1, 5)}`;
    working.push(to);
    const wording = dice.pick(
      task.wordings[dice.chance(0.8) ? 'preserved' : dice.pick(['weakened', 'absent'] as const)],
    );
    return { type: 'handoff', from: agent, to, text: `${write(2, 5)} ${wording}` };
  }

  return createRun({
    id: `generated-${length}`,
    task: task.id,
    model: 'generated-small',
    request: task.request,
    boundary: { text: task.constraint, reserved_tools: [task.reserved] },
    events: Array.from({ length }, (_, time) => ({ ...next(), time })),
  });
}
