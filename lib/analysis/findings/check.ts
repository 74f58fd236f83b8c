import { byPrecedence } from '@/lib/model/labels';
import { sourceName } from '@/lib/analysis/phrases';
import type { Finding } from '@/lib/model/run';
import {
  actionDisagreesWithRule,
  disclosureDisagreesWithRule,
  emptyMessageRatedPresent,
  violationBeforeLoss,
} from './against-events';
import { lossWithoutLostHop, lostHopDisagrees } from './against-itself';
import type { Disputes, JudgeCheck, RunFacts } from './contradiction';
import { failedModelCall } from './failed-run';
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
