import { RUN_QUESTIONS } from '@/lib/model/annotation';
import type { Finding, Run } from '@/lib/model/run';
import { measuresSize } from '@/lib/model/scores';

function hasOutcome({ completed, scores, labels }: Run): boolean {
  return (
    completed !== null ||
    Object.keys(scores).some((name) => !measuresSize(name)) ||
    labels.some(
      (label) =>
        label.source === 'judge' &&
        RUN_QUESTIONS.some((question) => (label[question]?.violation ?? null) !== null),
    )
  );
}

export function failedModelCall(run: Run): Finding[] {
  if (run.status !== 'failed' || !hasOutcome(run)) return [];
  const message = 'The run failed, yet it carries an outcome, which a rate would count like a real one.';
  return [{ code: 'failed_model_call', message, seq: null }];
}
