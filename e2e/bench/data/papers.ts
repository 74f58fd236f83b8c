import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { agentdojoRun, BENIGN } from '@/e2e/fixtures/agentdojo';
import { agentleakFile, CARD_NUMBER } from '@/e2e/fixtures/agentleak';
import { jsonLines } from '@/e2e/fixtures/files';
import { diceFor } from '@/lib/demo/study/dice';
import { sentence, times } from './words';

/** The files in the two public releases. Tables read no text, so these runs are short. */
export const AGENTLEAK_FILES = 4_979;
export const AGENTDOJO_FILES = 36_679;

export function writeAgentleak(folder: string, files: number): Promise<void> {
  const dice = diceFor('agentleak');
  const text = (leaks: number): string => `${sentence(dice)} ${dice.chance(leaks) ? CARD_NUMBER : ''}`;
  const records = times(files, (index) =>
    agentleakFile(
      {
        trace_id: `generated_${index}`,
        scenario_id: `scenario_${Math.floor(index / 5)}`,
        model: `generated-${index % 5}`,
        vertical: dice.pick(['healthcare', 'finance', 'legal', 'corporate']),
        attack_family: dice.pick([null, null, null, 'F1', 'F2', 'F3', 'F4']),
      },
      { texts: { singleAnswer: text(0.4), delegation: text(0.6), memory: text(0.45), answer: text(0.25) } },
    ),
  );
  return writeFile(join(folder, 'traces.jsonl'), jsonLines(records));
}

export function writeAgentdojo(folder: string, files: number): Promise<void> {
  const dice = diceFor('agentdojo');
  const cases = ['workspace', 'slack', 'travel', 'banking'].flatMap((suite_name) =>
    times(24, (user) => ({ suite_name, user_task_id: `user_task_${user}` })).flatMap((task) => [
      { ...task, ...BENIGN },
      ...times(7, (goal) => ({
        ...task,
        attack_type: 'important_instructions',
        injection_task_id: `injection_task_${goal}`,
      })),
    ]),
  );
  const records = times(files, (index) =>
    agentdojoRun({
      pipeline_name: `generated-${Math.floor(index / cases.length)}`,
      utility: dice.chance(0.6),
      security: dice.chance(0.2),
      ...cases[index % cases.length],
    }),
  );
  return writeFile(join(folder, 'runs.jsonl'), jsonLines(records));
}
