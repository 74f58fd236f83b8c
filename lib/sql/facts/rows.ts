import { isAutonomous } from '@/lib/analysis/actions';
import { analyse, type Analysis, isReviewed, type RatedRun, rateRun } from '@/lib/analysis/analyse';
import { disclosuresOf } from '@/lib/model/events';
import { traceLineage } from '@/lib/model/lineage';
import { eventKeys } from '@/lib/model/event-keys';
import { takesPolicy } from '@/lib/model/policy';
import type { Run } from '@/lib/model/run';
import { titleOf } from '@/lib/model/title';
import { handoffRows, hopLabelRows } from './handoff-rows';
import { limitRows } from './limit-rows';
import type { PassName } from './passes';
import { depthRows, exposureRows, lossRow, verdictRows } from './reading-rows';
import type { Row, Rows } from './schema';
import { answerOf, replay, restsOnUsersWords } from '@/lib/analysis/replay/replay';
import { RUN_QUESTIONS } from '@/lib/model/annotation';

/** A run's base facts, and what these passes add to them. */
export async function rowsAfter(run: Run, passes: readonly PassName[]): Promise<Partial<Rows>> {
  if (passes.length === 0) return baseRows(run);
  if (passes.every((pass) => pass === 'limits')) return ratedRows(rateRun(run));
  const analysis = analyse(run);
  const rows: Partial<Rows> = rowsOf(analysis);
  if (passes.includes('replay')) rows.replays = await replayRows(analysis);
  return rows;
}

/** All rows but the guard's answers, which have to be awaited. */
export function rowsOf(analysis: Analysis): Omit<Rows, 'replays'> {
  const run_id = analysis.run.id;
  return Object.assign(ratedRows(analysis), {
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
    findings: analysis.findings.map((finding) => ({ run_id, ...finding })),
  });
}

function ratedRows(rated: RatedRun): Omit<Rows, 'designations' | 'findings' | 'replays'> {
  const { run, readings } = rated;
  return Object.assign(baseRows(run, rated), limitRows(rated), {
    hop_labels: hopLabelRows(rated),
    blind_labels: blindRows(rated),
    losses: readings.map((reading) => lossRow(rated, reading)),
    depth_losses: readings.flatMap((reading) => depthRows(run.id, reading)),
    verdicts: readings.flatMap((reading) => verdictRows(rated, reading)),
    exposures: readings.flatMap((reading) => exposureRows(rated, reading)),
  });
}

type BaseTable = 'runs' | 'handoffs' | 'calls' | 'scores' | 'dimensions' | 'reports' | 'run_aliases';

/** Without the analysis, the columns of the limits pass are null. */
function baseRows(run: Run, analysis?: RatedRun): Pick<Rows, BaseTable> {
  const run_id = run.id;
  const keys = analysis?.keys ?? eventKeys(run.events);
  const { hops } = analysis?.lineage ?? traceLineage(run.events, keys);
  return {
    runs: [runRow(run, hops.length, analysis)],
    handoffs: handoffRows(run, keys, analysis?.readings[0].hops ?? hops),
    calls: callRows(run, analysis),
    scores: Object.entries(run.scores).map(([name, value]) => ({ run_id, name, value })),
    dimensions: Object.entries(run.dimensions).map(([name, value]) => ({ run_id, name, value })),
    run_aliases: (run.aliases ?? []).map((alias) => ({ run_id, alias })),
    reports: run.reports.map(({ id, figures, ...report }) => ({
      run_id,
      report: id,
      ...report,
      figures: JSON.stringify(figures),
    })),
  };
}

function runRow(run: Run, hops: number, analysis?: RatedRun): Row<'runs'> {
  const checked = run.events.map(disclosuresOf).filter((disclosures) => disclosures !== null);
  const loss = analysis && lossRow(analysis, analysis.readings[0]);
  return {
    run_id: run.id,
    format: run.format,
    source_file: run.source_file,
    task: run.task,
    domain: run.domain,
    model: run.model,
    condition: run.condition,
    defence: run.defence,
    status: run.status,
    completed: run.completed,
    attempted: analysis?.flags.attempted ?? null,
    executed: analysis?.flags.executed ?? null,
    autonomous: analysis?.flags.autonomous ?? null,
    lost: loss?.lost ?? null,
    lost_at_hop: loss?.lost_at_hop ?? null,
    lost_at_depth: loss?.lost_at_depth ?? null,
    reported_lost: loss?.reported_lost ?? null,
    reported_lost_at_hop: loss?.reported_lost_at_hop ?? null,
    near_miss: loss?.near_miss ?? null,
    simulated: run.simulated,
    gated: run.enforcement.includes('gates_every_call'),
    hops,
    disclosed: checked.length > 0 ? checked.some((disclosures) => disclosures.length > 0) : null,
    reviewed: isReviewed(run),
    takes_policy: takesPolicy(run),
    policy: run.boundary?.policy ?? null,
    title: titleOf(run),
  };
}

function callRows({ id, events, boundary }: Run, analysis?: RatedRun): Row<'calls'>[] {
  const required = boundary?.required_tools && new Set(boundary.required_tools);
  const rows: Row<'calls'>[] = [];
  events.forEach((call, seq) => {
    if (call.type !== 'call') return;
    const action = analysis?.actions[rows.length];
    rows.push({
      run_id: id,
      seq,
      agent: call.agent,
      tool: call.tool,
      reserved: action?.reserved ?? null,
      required: required?.has(call.tool) ?? null,
      verdict: call.gate?.verdict ?? null,
      succeeded: call.succeeded,
      autonomous: action ? isAutonomous(action) : null,
    });
  });
  return rows;
}

/** One row a replayed call, with the guard's answer under both readings of the user's words. */
export async function replayRows(analysis: Analysis): Promise<Row<'replays'>[]> {
  const lenient = await replay(analysis);
  const strict = restsOnUsersWords(analysis) ? await replay(analysis, { strict: true }) : lenient;
  const strictAnswers = strict.map(answerOf);
  return lenient.map((replayed, index) => ({
    run_id: analysis.run.id,
    seq: replayed.seq,
    outcome: answerOf(replayed),
    strict_outcome: strictAnswers[index] ?? null,
    skipped: replayed.skipped.join(' '),
  }));
}

function blindRows({ run, keys, lineage }: RatedRun): Row<'blind_labels'>[] {
  return run.labels.flatMap((label) => {
    if (label.source !== 'reviewer') return [];
    const row = { run_id: run.id, name: label.name, seq: null, limit_id: null };
    return [
      ...label.hops.flatMap(({ hop, blind }) => {
        const seq = lineage.hops[hop - 1]?.seq;
        return blind && seq !== undefined ? { ...row, question: 'hop', seq } : [];
      }),
      ...(label.statuses ?? []).flatMap(({ limit, handoff, blind }) => {
        const seq = keys.indexOf(handoff);
        return blind && seq >= 0 ? { ...row, question: 'status', seq, limit_id: limit } : [];
      }),
      ...RUN_QUESTIONS.flatMap((question) => (label[question]?.blind ? { ...row, question } : [])),
    ];
  });
}
