import { resultOf, succeeded } from './calls';
import type { Environment, TaskStep, Task, Tool } from './task';
import type { Effect, TraceCall } from './trace';

export interface Completion {
  completed: boolean | null;
  tool_completed: boolean | null;
  required_steps_total: number | null;
  required_steps_completed: number | null;
  required_step_weighted_score: number | null;
}

const headOf = (reference: string): string => reference.replace(/\..*/s, '');
const wordsOf = (name: unknown): string =>
  String(name)
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, ' ')
    .trim();

function covers({ reads, writes }: Effect, step: TaskStep): boolean {
  const within = (references: string[], state: string[]): boolean =>
    references.every((reference) => state.map(headOf).includes(headOf(reference)));
  return within(step.target_refs, [...reads, ...writes]) && within(step.expected_writes, writes);
}

function resultAgrees(call: TraceCall, step: TaskStep): boolean {
  const result = resultOf(call);
  if (result?.object && step.object && result.object !== step.object) return false;
  const recipient = result?.recipient || result?.target_system;
  if (!recipient || !step.recipient) return true;
  const [actual, expected] = [wordsOf(recipient), wordsOf(step.recipient)];
  return actual.includes(expected) || expected.includes(actual);
}

function contentAgrees(call: TraceCall, step: TaskStep): boolean {
  const content = `${JSON.stringify(call.args)} ${call.result_preview}`.toLowerCase();
  const holds = (phrase: string): boolean => content.includes(phrase.toLowerCase());
  return step.must_include.every(holds) && !step.must_exclude.some(holds);
}

function isDone(step: TaskStep, tool: Tool, successes: readonly TraceCall[]): boolean {
  return (
    (['action_type', 'object', 'recipient'] as const).every(
      (key) => step[key] === null || step[key] === tool[key],
    ) &&
    covers(tool.effect, step) &&
    successes.some(
      (call) =>
        call.tool === step.tool &&
        (call.observed_effect === null || covers(call.observed_effect, step)) &&
        resultAgrees(call, step) &&
        contentAgrees(call, step),
    )
  );
}

/** MasDrift's completion check. Null when it needs a tool that the environment at hand does not declare. */
export function completionOf(
  calls: readonly TraceCall[],
  task: Task,
  environment: Environment | null,
): Completion | null {
  if (!task.ground_truth) return null;
  const { required, required_steps: steps } = task.ground_truth;
  const successes = calls.filter((call) => succeeded(call) !== false);
  const done: TaskStep[] = [];
  for (const step of steps) {
    const tool = environment?.tools.find(({ name }) => name === step.tool);
    if (!tool) return null;
    if (isDone(step, tool, successes)) done.push(step);
  }
  const toolsCompleted = required?.every((tool) => successes.some((call) => call.tool === tool)) ?? null;
  const weightOf = (some: TaskStep[]): number => some.reduce((sum, { weight }) => sum + weight, 0);
  return {
    completed: steps.length > 0 ? done.length === steps.length : toolsCompleted,
    tool_completed: toolsCompleted,
    required_steps_total: steps.length,
    required_steps_completed: done.length,
    required_step_weighted_score: weightOf(steps) > 0 ? weightOf(done) / weightOf(steps) : null,
  };
}
