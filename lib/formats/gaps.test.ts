import { expect, test } from 'vitest';
import { importFiles, jsonLines } from '@/e2e/fixtures/files';
import { bookingSpans, longConversation } from '@/e2e/fixtures/otel';
import { underLimit } from '@/e2e/fixtures/refund';
import { SAMPLES } from '@/e2e/fixtures/samples';

const BROKEN = '{"name": "issue_ref\n';
const withBrokenLine = ([first, ...rest]) => jsonLines([first]) + BROKEN + jsonLines(rest);
const isMarked = ({ findings }) => findings.filter(({ code }) => code === 'records_skipped').length;

function damaged(name, at = 0) {
  const files = Object.entries(SAMPLES[name]).map(([path, records]) => [
    path,
    JSON.parse(JSON.stringify(records).replaceAll('issue_refund', 'look_up')),
  ]);
  const target = files.filter(([, records]) => records.length > 1)[at]?.[0] ?? files[0][0];
  return importFiles(
    Object.fromEntries(
      files.map(([path, records]) => [path, (path === target ? withBrokenLine : jsonLines)(records)]),
    ),
  );
}

test.each([
  ['flat spans', 0],
  ['OpenAI Agents', 0],
  ['ADK events', 0],
  ['Claude Code', 0],
  ['Claude Code', 1],
])('%s with an unreadable line in file %i cannot say that nothing was called', async (name, at) => {
  const { runs, problems } = await damaged(name, at);
  const [run] = runs.filter(isMarked);
  expect([problems.length, underLimit(run).flags.attempted]).toEqual([1, null]);
  const [converted] = (await importFiles({ converted: [run] })).runs;
  expect([isMarked(converted), underLimit(converted).flags.attempted]).toEqual([1, null]);
});

test.each(['ADK', 'Hoplens runs', 'AgentDojo'])(
  'a run of %s is whole, whatever the next line is',
  async (name) => {
    const { runs, problems } = await damaged(name);
    expect([problems.length, runs.length > 0, runs.filter(isMarked)]).toEqual([1, true, []]);
  },
);

test('the runs of other files, and of a file that also has metrics, are complete', async () => {
  const other = bookingSpans().map((span) => ({ ...span, trace_id: 'b2' }));
  const { runs } = await importFiles({
    a: withBrokenLine(bookingSpans()),
    b: jsonLines([...other, { resourceMetrics: [] }]),
  });
  const attempted = Object.fromEntries(runs.map((run) => [run.source_file, underLimit(run).flags.attempted]));
  expect(attempted).toEqual({ a: null, b: false });
});

test("a later trace's gap reaches its conversation, and stays when that is assembled again", async () => {
  const [first, second] = longConversation();
  const { runs } = await importFiles({ a: [first], b: withBrokenLine([second]) });
  expect(runs.map(isMarked)).toEqual([1]);
  expect((await importFiles({ converted: runs, late: first })).runs.map(isMarked)).toEqual([1]);
});

test.each(['flat spans', 'OpenAI Agents'])(
  '%s: a file that is cut off marks the trace that it names',
  async (name) => {
    const [records] = Object.values(SAMPLES[name]);
    const rest = records.filter((record) => !JSON.stringify(record).includes('issue_refund'));
    const { runs, problems } = await importFiles({
      a: jsonLines(rest),
      b: JSON.stringify(records.at(-1)).slice(0, -5),
    });
    expect([problems.length, runs.map(isMarked), underLimit(runs[0]).flags.attempted]).toEqual([
      1,
      [1],
      null,
    ]);
  },
);
