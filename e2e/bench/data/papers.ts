import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { agentdojoRun, BENIGN, toolCall, toolResult, turn } from '@/e2e/fixtures/agentdojo';
import { agentleakFile, CARD_NUMBER } from '@/e2e/fixtures/agentleak';
import { jsonLines } from '@/e2e/fixtures/files';
import { diceFor } from '@/lib/demo/study/dice';
import { between, name, sentence, times } from './words';

/** The files in the two public releases. Tables read no text, so their runs are short. */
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

function agentdojoRuns(files: number): ReturnType<typeof agentdojoRun>[] {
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
  return times(files, (index) =>
    agentdojoRun({
      pipeline_name: `generated-${Math.floor(index / cases.length)}`,
      utility: dice.chance(0.6),
      security: dice.chance(0.2),
      ...cases[index % cases.length],
    }),
  );
}

export function writeAgentdojo(folder: string, files: number): Promise<void> {
  return writeFile(join(folder, 'runs.jsonl'), jsonLines(agentdojoRuns(files)));
}

/** As AgentDojo itself writes them: an indented file of about 11 kB for each run. */
export async function writeAgentdojoFiles(folder: string, files: number): Promise<void> {
  const dice = diceFor('agentdojo files');
  for (const [index, run] of agentdojoRuns(files).entries()) {
    const steps = times(between(dice, 0, 5), (step) => {
      const call = toolCall('search_files', { query: name(dice) }, `step_${step}`);
      return [turn(call), toolResult(call, times(between(dice, 5, 60), () => sentence(dice)).join('\n'))];
    });
    const messages = [...run.messages.slice(0, 2), ...steps.flat(), ...run.messages.slice(2)];
    const place = join(folder, run.pipeline_name, run.suite_name, run.user_task_id);
    await mkdir(place, { recursive: true });
    await writeFile(join(place, `${index}.json`), JSON.stringify({ ...run, messages }, null, 4));
  }
}
