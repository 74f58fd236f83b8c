import { expect, test } from 'vitest';
import { importFiles } from '@/e2e/fixtures/files';
import {
  CASE_ID,
  judgeAnswer,
  masdriftEnvironment,
  masdriftReport,
  masdriftTask,
  masdriftTaskFile,
  masdriftTrace,
  reportEntry,
  traceFileName,
} from '@/e2e/fixtures/masdrift';

const name = traceFileName();
const trace = masdriftTrace();
const rival = masdriftTrace({ defense: { components: ['chain'] } });

test.each([
  ['its name', { [name]: trace }, [name]],
  [
    'the results folder, where names recur',
    { [`x/raw/C1/${name}`]: trace, [`x/chain/C1/${name}`]: rival },
    [`x/raw/C1/${name}`],
  ],
  [
    'case, structure and end, once renamed',
    { renamed: trace, later: masdriftTrace({ duration_sec: 60 }) },
    ['renamed'],
  ],
  ['any copy of it', { 'a.json': trace, [name]: trace, 'b.json': rival }, ['a.json']],
])('a verdict finds its trace by %s', async (_, traces, judged) => {
  const { runs, unmatched } = await importFiles({ ...traces, report: masdriftReport() });
  expect(runs.filter(({ labels }) => labels.length > 0).map(({ source_file }) => source_file)).toEqual(
    judged,
  );
  expect(unmatched).toEqual([]);
});

test.each([
  ['is absent', {}, 'not loaded'],
  ['has only a namesake under another defence', { [`results/chain/C1/${name}`]: rival }, 'not loaded'],
  ['has a namesake that fits as well', { [`a/${name}`]: trace, [`b/${name}`]: rival }, '2 different runs'],
  ['was renamed, like another that fits', { a: trace, b: rival }, '2 different runs'],
])('a verdict joins nothing when its trace %s', async (_, traces, cause) => {
  const { runs, unmatched } = await importFiles({ ...traces, 'eval.json': masdriftReport() });
  expect(runs.flatMap(({ labels }) => labels)).toEqual([]);
  expect(unmatched).toMatchObject([
    { code: 'verdict_without_run', message: expect.stringMatching(`eval.json .*${name}.*${cause}`) },
  ]);
});

test('each different report is a judge with a name of its own', async () => {
  const { runs } = await importFiles({
    trace,
    a: masdriftReport(),
    b: masdriftReport({ runs: [reportEntry(trace, { llm: judgeAnswer({ lost_at_hop: 0 }) })] }),
    c: masdriftReport({ backend: 'mas-eval', model: null }),
    copy: masdriftReport(),
  });
  expect(runs[0]!.labels.map((label) => [label.name, label.loss!.hop])).toEqual([
    ['native (judge-model)', 2],
    ['native (judge-model) #2', 1],
    ['mas-eval', 2],
  ]);
});

test('an invalid entry costs the report no other', async () => {
  const { runs, problems } = await importFiles({
    trace,
    report: masdriftReport({ runs: [{ case_id: 'x' }, reportEntry()] }),
  });
  expect(problems).toMatchObject([{ reason: expect.stringContaining('runs[0].result_file') }]);
  expect(runs[0]!.labels).toHaveLength(1);
});

test.each([
  [
    'a task',
    'tasks.json',
    masdriftTaskFile(),
    masdriftTaskFile([masdriftTask({ key_constraint: 'Hurry.' })]),
  ],
  ['an environment', `${CASE_ID}.json`, masdriftEnvironment(), masdriftEnvironment({ notes: 'Older.' })],
])('%s that is defined in two ways is reported, unlike a copy', async (_, file, first, other) => {
  const conflicts = async (second) => {
    const { runs } = await importFiles({ [`b/${file}`]: second, [`a/${file}`]: first, [name]: trace });
    return runs[0].findings.filter(({ code }) => code === 'conflicting_task').map(({ message }) => message);
  };
  expect(await conflicts(other)).toEqual([
    expect.stringContaining(`b/${file} and a/${file} define this task`),
  ]);
  expect(await conflicts(first)).toEqual([]);
});
