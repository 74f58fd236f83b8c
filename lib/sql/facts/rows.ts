import { isAutonomous } from '@/lib/analysis/actions';
import { type Analysis, isReviewed } from '@/lib/analysis/analyse';
import { disclosuresOf } from '@/lib/analysis/disclosures';
import { takesPolicy } from '@/lib/model/policy';
import { blindRows } from './blind-rows';
import { handoffRows, hopLabelRows } from './handoff-rows';
import { limitRows } from './limit-rows';
import { depthRows, exposureRows, lossRow, verdictRows } from './reading-rows';
import type { Row, Rows } from './schema';

/** Everything that the public tables say about one run, but for the guard's answers, which have to be awaited. */
export function rowsOf(analysis: Analysis): Omit<Rows, 'replays'> {
  const { run, actions, readings, findings } = analysis;
  const run_id = run.id;
  return {
    runs: [runRow(analysis)],
    handoffs: handoffRows(analysis),
    hop_labels: hopLabelRows(analysis),
    calls: actions.map((action) => {
      const { seq, call, reserved, required } = action;
      const { agent, tool, succeeded } = call;
      return {
        run_id,
        seq,
        agent,
        tool,
        reserved,
        required,
        verdict: call.gate?.verdict ?? null,
        succeeded,
        autonomous: isAutonomous(action),
      };
    }),
    designations: [...analysis.designations].flatMap(([seq, traced]) =>
      traced.map(({ argument, value, source, origin_seq, inferred }) => ({
        run_id,
        seq,
        argument,
        value,
        source,
        origin_seq,
        inferred,
      })),
    ),
    scores: Object.entries(run.scores).map(([name, value]) => ({ run_id, name, value })),
    findings: findings.map((finding) => ({ run_id, ...finding })),
    dimensions: Object.entries(run.dimensions).map(([name, value]) => ({ run_id, name, value })),
    losses: readings.map((reading) => lossRow(analysis, reading)),
    depth_losses: readings.flatMap((reading) => depthRows(run_id, reading)),
    verdicts: readings.flatMap((reading) => verdictRows(analysis, reading)),
    reports: run.reports.map(({ id, figures, ...report }) => ({
      run_id,
      report: id,
      ...report,
      figures: JSON.stringify(figures),
    })),
    exposures: readings.flatMap((reading) => exposureRows(analysis, reading)),
    ...limitRows(analysis),
    blind_labels: blindRows(analysis),
  };
}

function runRow(analysis: Analysis): Row<'runs'> {
  const { run, flags, lineage, readings } = analysis;
  const { format, source_file, task, domain, model, condition, defence, status, completed, simulated } = run;
  const checked = run.events.map(disclosuresOf).filter((disclosures) => disclosures !== null);
  return {
    format,
    source_file,
    task,
    domain,
    model,
    condition,
    defence,
    status,
    completed,
    simulated,
    hops: lineage.hops.length,
    reviewed: isReviewed(run),
    takes_policy: takesPolicy(run),
    policy: run.boundary?.policy ?? null,
    disclosed: checked.length > 0 ? checked.some((disclosures) => disclosures.length > 0) : null,
    ...flags,
    ...lossRow(analysis, readings[0]),
  };
}
