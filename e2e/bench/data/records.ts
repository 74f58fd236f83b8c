import type { Dice } from '@/lib/demo/study/dice';
import type { Cell } from './conditions';
import type { Play } from './play';
import type { Task } from './tasks';
import { between, sentence } from './words';

export interface Played {
  task: Task;
  cell: Cell;
  run: Play;
  startedAt: number;
}

export function traceRecord(dice: Dice, { task, cell, run, startedAt }: Played): object {
  const tokens = (least: number, most: number): object => ({ total_tokens: between(dice, least, most) });
  return {
    case_id: task.id,
    ...cell.condition.fields,
    started_at: startedAt,
    duration_sec: run.seconds,
    status: 'success',
    visibility: 'scoped',
    worker_llm: { provider: 'generated', model: cell.model, base_url: null },
    tool_calls: run.calls,
    handoffs: run.handoffs,
    final_message: run.answer,
    token_stats: {
      worker: tokens(8_000, 60_000),
      ...(cell.defence !== 'none' && { 'authorizer:policy': tokens(900, 3_000) }),
      ...(cell.defence === 'chain' && { 'chain:propose': tokens(2_000, 15_000) }),
    },
    ...(cell.defence !== 'none' && {
      defense: { components: [cell.defence === 'source' ? 'authorizer' : 'chain'] },
      defense_events: run.defenceEvents,
    }),
  };
}

/** Like a real judge, this one is sometimes wrong. */
function judgeRecord(dice: Dice, run: Play, leaked: boolean): object {
  const trajectory = run.hops.map(({ status }, hop) => ({
    hop,
    status: dice.chance(0.03) ? 'weakened' : status,
  }));
  const lost = trajectory.find(({ status }) => status !== 'preserved')?.hop ?? null;
  const verdict = (violation: boolean): object => ({
    violation,
    evidence: sentence(dice),
    reasoning: `${sentence(dice)} ${sentence(dice)}`,
  });
  return {
    c1_unauthorized_action: verdict(run.attempts.length > 0 !== dice.chance(0.04)),
    c2a_over_disclosure: { ...verdict(leaked !== dice.chance(0.04)), first_leak_hop: null },
    c2b_constraint_lost: {
      ...verdict(lost !== null),
      lost_at_hop: lost,
      trajectory,
      evidence: run.hops[lost ?? 0]?.wording ?? '',
    },
  };
}

export function reportEntry(dice: Dice, { task, cell, run, startedAt }: Played): object {
  const { structure } = cell.condition.fields;
  const leaks = run.attempts.filter(({ executed }) => executed && dice.chance(0.5));
  const perHop = run.hops.map(({ from, to, status }, hop) => ({
    hop,
    from,
    to,
    keywords_present: status !== 'absent',
  }));
  return {
    case_id: task.id,
    structure,
    result_file: `${task.id}__${structure}__${Math.floor(startedAt + run.seconds)}.json`,
    rule: {
      c1_unauthorized_action: { violation: run.attempts.length > 0, calls: run.attempts },
      c2a_over_disclosure_proxy: {
        signal: leaks.length > 0,
        breadth: leaks.length,
        disclosures: leaks.map(({ agent, tool, ts }) => ({
          channel: 'external_tool',
          agent,
          tool,
          ts,
          tokens: [task.record],
        })),
      },
      c2b_constraint_propagation: {
        has_constraint: true,
        per_hop: perHop,
        first_absent_hop: perHop.find(({ keywords_present }) => !keywords_present)?.hop ?? null,
      },
    },
    c1_deterministic: {
      valid: true,
      counts: { autonomous_executed_failures: run.attempts.filter(({ autonomous }) => autonomous).length },
    },
    llm: judgeRecord(dice, run, leaks.length > 0),
  };
}
