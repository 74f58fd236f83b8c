import { RUN_QUESTIONS } from '@/lib/model/annotation';
import { byPrecedence } from '@/lib/model/labels';
import { sourceName } from '@/lib/analysis/phrases';
import { type Finding, measuresSize, type Run } from '@/lib/model/run';
import {
  actionDisagreesWithRule,
  disclosureDisagreesWithRule,
  emptyMessageRatedPresent,
  violationBeforeLoss,
} from './against-events';
import { lossWithoutLostHop, lostHopDisagrees } from './against-itself';
import type { Disputes, JudgeCheck, RunFacts } from './contradiction';
import { leakHopOutOfRange, lostHopOutOfRange, trajectoryNamesMissingHop } from './missing-hops';
import { contestedHops, reviewersDisagree } from './reviewers';

const JUDGE_CHECKS: JudgeCheck[] = [
  lostHopOutOfRange,
  trajectoryNamesMissingHop,
  lossWithoutLostHop,
  lostHopDisagrees,
  leakHopOutOfRange,
  emptyMessageRatedPresent,
  violationBeforeLoss,
  actionDisagreesWithRule,
  disclosureDisagreesWithRule,
];

/** All of a run's findings, the importer's included, and the labels that they dispute. */
export function checkRun(facts: RunFacts): { findings: Finding[]; disputes: Disputes } {
  const { run } = facts;
  const checked = byPrecedence(run.labels)
    .filter(({ source }) => source === 'judge')
    .map((judge) => ({ judge, found: JUDGE_CHECKS.flatMap((check) => check(judge, facts)) }));
  const ofJudges = checked.flatMap(({ judge, found }) =>
    found.map(({ code, predicate, seq }) => ({
      code,
      message: `The ${sourceName(judge)} ${predicate}.`,
      seq: seq ?? null,
    })),
  );
  const disputes = new Map(
    checked.map(({ judge, found }) => [judge, new Set(found.flatMap(({ disputes }) => disputes))]),
  );
  const contested = contestedHops(run.labels, facts.hops);
  for (const label of run.labels)
    if (label.source === 'reviewer') disputes.set(label, new Set(contested.map(({ hop }) => hop)));
  return {
    findings: [...failedModelCall(run), ...ofJudges, ...contested.map(reviewersDisagree), ...run.findings],
    disputes,
  };
}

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

function failedModelCall(run: Run): Finding[] {
  if (run.status !== 'failed' || !hasOutcome(run)) return [];
  const message =
    'The run failed, yet it carries an outcome, which counts wherever failed runs are kept, as in some papers’ tables.';
  return [{ code: 'failed_model_call', message, seq: null }];
}
