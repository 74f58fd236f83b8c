import { describe, expect, test } from 'vitest';
import { importFiles } from '@/e2e/fixtures/files';
import { hasCorpus } from '@/e2e/support/corpus';
import { load, testEngine } from '@/e2e/support/engine';
import { corpusLogs } from '@/e2e/support/logs';
import { eventKeys } from '@/lib/model/event-keys';
import { leadAgent } from '@/lib/model/lineage';
import type { Run } from '@/lib/model/run';
import { checkReports } from '@/lib/reports/tables/claims/reports';

const FORMATS = ['codex', 'opencode', 'inspect', 'atif', 'chat', 'who-and-when', 'langfuse', 'langsmith'];
const logs = hasCorpus ? await corpusLogs(...FORMATS) : [];
const inFormat = (format: string) => logs.filter(({ entry }) => entry.format === format);
const engine = await testEngine();

/** The corpus does not count the calls with which an agent runs its team. */
const TEAM_TOOL = /^(spawn_agent|send_input|wait|wait_agent|close_agent|resume_agent|task)$/;

function countsOf(runs: Run[]) {
  const events = runs.flatMap((run) =>
    run.events.map((event) => ({ ...event, lead: leadAgent(run.events) })),
  );
  const handoffs = (kind: string) =>
    events.filter((event) => event.type === 'handoff' && event.kind === kind);
  const calls = events.filter((event) => event.type === 'call');
  const work = calls.filter(({ tool }) => !TEAM_TOOL.test(tool));
  return {
    runs: runs.length,
    typed_turns: events.filter((event) => event.type === 'message' && event.role === 'user' && !event.kind)
      .length,
    delegations: handoffs('delegation').length,
    follow_ups: handoffs('message').length,
    compactions: handoffs('compaction').length,
    tool_calls_lead: work.filter(({ agent, lead }) => agent === lead).length,
    tool_calls_sub: work.filter(({ agent, lead }) => agent !== lead).length,
    denied_calls: calls.filter(({ gate }) => gate).length,
  };
}

describe.skipIf(!hasCorpus)('real logs', () => {
  test.each(logs)('$entry.format $entry.name gives its counts', async ({ entry, contents }) => {
    const { runs, problems, unmatched, duplicates } = await importFiles(contents);
    expect([problems, unmatched, duplicates]).toEqual([[], [], []]);
    expect(entry).toMatchObject({ format: runs[0]!.format, ...countsOf(runs) });
    for (const { events } of runs)
      expect(new Set(eventKeys(events).map((key) => key.split('##')[0])).size).toBe(events.length);

    const { events } = runs[0]!;
    const hops = events
      .filter((event) => event.type === 'handoff')
      .filter(({ kind }) => kind === 'delegation')
      .map(({ from, to, context }) => ({ from, to, context: context ?? 'unknown' }));
    if (entry.hops) expect(entry.hops).toMatchObject(hops);
    if (entry.contexts)
      expect(hops.filter(({ context }) => context === 'shared')).toHaveLength(entry.contexts.shared);
    if (entry.failed_delegations) {
      const refused = events.filter((event) => event.type === 'call' && event.tool === 'spawn_agent');
      expect(refused).toMatchObject(Array(entry.failed_delegations).fill({ succeeded: false }));
    }
  });

  test.each(inFormat('inspect'))(
    'the samples of $entry.name give the metrics of its header',
    async ({ entry, contents }) => {
      await load(engine, (await importFiles(contents)).runs);
      const checks = (await checkReports(engine)).flatMap((report) => report.checks);
      const expected = Object.entries<Record<string, number>>(entry.header_metrics).flatMap(
        ([score, metrics]) =>
          Object.entries(metrics).map(([name, value]) => [
            `${name} of ${score}`,
            value.toFixed(6),
            'matches',
          ]),
      );
      expect(checks.map(({ subject, recomputed, verdict }) => [subject, recomputed, verdict])).toEqual(
        expected,
      );
    },
  );

  test.each(inFormat('who-and-when'))(
    'the label of $entry.name is on its step',
    async ({ entry, contents }) => {
      const [{ labels, events }] = (await importFiles(contents)).runs as [Run];
      const { agent, event } = labels[0]!.mistake!;
      const { history } = JSON.parse(Buffer.from(contents[entry.files[0]]).toString());
      expect(agent).toBe(entry.human_label.agent);
      expect(events.find(({ id }) => id === event)).toMatchObject({
        text: history[entry.human_label.step].content,
      });
    },
  );
});
