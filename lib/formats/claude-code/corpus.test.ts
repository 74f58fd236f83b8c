import { describe, expect, test } from 'vitest';
import { importFiles } from '@/e2e/fixtures/files';
import { corpusLogs } from '@/e2e/support/logs';
import { hasCorpus } from '@/e2e/support/corpus';
import type { Run } from '@/lib/model/run';

const sessions = hasCorpus ? await corpusLogs('claude-code') : [];
const contentsOf = (name: string) => sessions.find(({ entry }) => entry.name === name)!.contents;

const handoffsOf = ({ events }: Run, kind: string) =>
  events.filter((event) => event.type === 'handoff').filter((handoff) => handoff.kind === kind);

function countsOf(run: Run) {
  const { events } = run;
  const turns = (kind?: string) =>
    events.filter((event) => event.type === 'message').filter((m) => m.role === 'user' && m.kind === kind);
  const calls = events.filter((event) => event.type === 'call');
  const callsOf = (...tools: string[]) => calls.filter(({ tool }) => tools.includes(tool));
  const work = calls.filter(({ tool }) => !['Agent', 'Task', 'SendMessage'].includes(tool));
  const delegations = handoffsOf(run, 'delegation');
  return {
    typed_turns: turns().length,
    typed_turns_rewound: turns().filter(({ rewound_at }) => rewound_at).length,
    typed_while_busy: turns('queued').length,
    slash_commands: turns('command').length,
    delegations: delegations.length,
    failed_delegations: callsOf('Agent', 'Task').length,
    follow_ups: handoffsOf(run, 'message').filter(({ from }) => from === 'lead').length,
    other_send_messages: callsOf('SendMessage').length,
    compactions: handoffsOf(run, 'compaction').length,
    tool_calls_lead: work.filter(({ agent }) => agent === 'lead').length,
    tool_calls_sub: work.filter(({ agent }) => agent !== 'lead').length,
    delegations_with_recorded_calls: delegations.filter(({ to }) => work.some(({ agent }) => agent === to))
      .length,
    denied: calls.flatMap(({ id, tool, agent, gate }) => (gate ? { id, tool, agent, by: gate.by } : [])),
    version: run.dimensions.version,
  };
}

describe.skipIf(!hasCorpus)('real Claude Code transcripts', () => {
  test.each(sessions)('$entry.name gives its counts', async ({ entry, contents }) => {
    const { runs, problems, unmatched } = await importFiles(contents);
    expect([runs.length, problems, unmatched]).toEqual([entry.runs, [], []]);
    const run = runs[0]!;
    expect(entry).toMatchObject(countsOf(run));

    const hops = handoffsOf(run, 'delegation').map(({ id, from, to, context }) => ({
      id,
      from,
      to,
      context,
    }));
    if (entry.hops) expect(entry.hops).toMatchObject(hops);
    else expect(hops.filter(({ context }) => context === 'isolated')).toHaveLength(entry.contexts.isolated);

    const outputs = run.events.flatMap((event) =>
      event.tokens && (event.type === 'handoff' ? event.from : event.agent) === 'lead'
        ? [event.tokens.output]
        : [],
    );
    const total = outputs.reduce((sum: number, output) => sum + (output ?? 0), 0);
    // The expected figure includes placeholders, which are unknown here.
    if (outputs.includes(null)) expect(total).toBeLessThan(entry.output_tokens);
    else expect(total).toBe(entry.output_tokens);
  });

  test('a fork and its origin share one delegation, which counts once', async () => {
    const { runs } = await importFiles({ ...contentsOf('0da3c20f'), ...contentsOf('e1c9d4f0') });
    const counts = runs.map(countsOf).map(({ delegations, typed_turns }) => [delegations, typed_turns]);
    expect(counts.sort()).toEqual([
      [1, 4],
      [2, 9],
    ]);
  });
});
