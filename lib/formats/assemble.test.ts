import fc from 'fast-check';
import { expect, test } from 'vitest';
import { agentleakFile } from '@/e2e/fixtures/agentleak';
import { assembleAll, importFiles, jsonLines } from '@/e2e/fixtures/files';
import {
  masdriftFolder,
  masdriftReport,
  masdriftTask,
  masdriftTaskFile,
  masdriftTrace,
  traceFileName,
} from '@/e2e/fixtures/masdrift';
import { Redactor } from '@/lib/publish/redactor';
import { familyOfRun } from '@/lib/model/id';
import { canonicalJson } from '@/lib/text/json';
import { createAssembler } from './assemble';
import { partOfFinding } from './assemble-findings';
import { makesRuns } from './registry';
import { MAX_EVENTS } from './limits';

const own = (task: string) => ({ hoplens: 1, id: 'mine', task, events: [] });

const mixed = {
  ...masdriftFolder(),
  'copy/renamed.json': masdriftTrace(),
  'other.json': masdriftTrace({ started_at: 5 }),
  'evals/second.json': masdriftReport({ backend: 'mas-eval' }),
  'dataset/v2.json': masdriftTaskFile([masdriftTask({ user_query: 'Another request.' })]),
  'leak.json': agentleakFile(),
  'mine.jsonl': jsonLines([own('a'), own('b'), own('a')]),
};

test('the order of the parts makes no difference', async () => {
  const converted = jsonLines((await importFiles(masdriftFolder())).runs);
  const { parts } = await importFiles({ ...mixed, converted });
  const expected = JSON.stringify(assembleAll(parts));
  fc.assert(
    fc.property(fc.shuffledSubarray(parts, { minLength: parts.length }), (shuffled) => {
      expect(JSON.stringify(assembleAll(shuffled))).toBe(expected);
    }),
  );
});

test('converting and importing again changes no run, and keeps each in its family', async () => {
  const { runs, parts } = await importFiles(mixed);
  expect(runs).toHaveLength(6);
  expect((await importFiles({ converted: jsonLines(runs) })).runs).toEqual(runs);
  expect(new Set(runs.map(({ id }) => familyOfRun(id)))).toEqual(
    new Set(parts.filter(makesRuns).map(({ family }) => family)),
  );
});

test('files that arrive after a conversion give the run that they would have given before', async () => {
  const [trace, ...others] = Object.entries({
    ...masdriftFolder(),
    'evals/second.json': masdriftReport({ resultsDir: 'again' }),
  });
  const { runs: expected } = await importFiles(Object.fromEntries([trace!, ...others]));
  await fc.assert(
    fc.asyncProperty(fc.subarray(others), async (early) => {
      const converted = jsonLines((await importFiles(Object.fromEntries([trace!, ...early]))).runs);
      const late = Object.fromEntries(others.filter((file) => !early.includes(file)));
      expect(await importFiles({ converted, ...late })).toMatchObject({
        runs: expected,
        duplicates: [],
        unmatched: [],
      });
    }),
    { numRuns: 40 },
  );
});

test('a converted run keeps labels that were added to it, and survives without its raw record', async () => {
  const [run] = (await importFiles({ [traceFileName()]: masdriftTrace() })).runs;
  const labelled = { ...run, labels: [{ source: 'reviewer', name: 'second reader' }] };
  const { runs } = await importFiles({ labelled, report: masdriftReport() });
  expect(runs[0]!.labels.map(({ source }) => source)).toEqual(['judge', 'reviewer']);

  const stripped = { ...run, raw: null };
  expect((await importFiles({ stripped, tasks: masdriftTaskFile() })).runs).toEqual([
    { ...stripped, findings: [expect.objectContaining({ code: 'raw_record_missing' })] },
  ]);
});

const ON_SITE = 'site/releases/published/runs/0123456789abcdef.jsonl';
const POLICY = { policy: 'Orders wait', text: 'Place nothing.', reserved_tools: ['place_order'] };
const REVIEWER = { source: 'reviewer', name: 'second reader' };
const traceOnly = { [`traces/${traceFileName()}`]: masdriftTrace() };

/** Takes out words that stand in a handoff, and in the judge's evidence. */
function redacted(run) {
  const redactor = new Redactor();
  redactor.add('Finish the spring');
  return redactor.redact(run);
}

test('a report still joins a run whose handoffs were redacted', async () => {
  const [run] = (await importFiles(traceOnly)).runs;
  const { runs, unmatched } = await importFiles({ [ON_SITE]: redacted(run), report: masdriftReport() });
  expect([runs, unmatched]).toMatchObject([[{ id: run!.id, labels: [{ source: 'judge' }] }], []]);
  expect(JSON.stringify(runs[0]!.events)).not.toContain('Finish the spring');
});

test('a policy’s boundary outlasts a late report, and gives way to the task’s own', async () => {
  const published = { ...(await importFiles(traceOnly)).runs[0], boundary: POLICY };
  expect((await importFiles({ published, late: masdriftReport() })).runs).toMatchObject([
    { boundary: POLICY },
  ]);
  expect((await importFiles({ published, late: masdriftTaskFile() })).runs).toMatchObject([
    { boundary: { policy: null, stated_by: 'benchmark' } },
  ]);
});

test('a source file takes the place of a site’s copy, with its labels and policy and no finding', async () => {
  const onSite = { ...own('wrong'), labels: [REVIEWER], boundary: POLICY };
  expect(await importFiles({ [ON_SITE]: onSite, 'traces/a.json': own('corrected') })).toMatchObject({
    runs: [{ task: 'corrected', labels: [REVIEWER], boundary: POLICY, findings: [] }],
    duplicates: [{ file: ON_SITE, keptFile: 'traces/a.json' }],
  });
  const rerouted = { ...own('corrected'), events: [{ type: 'handoff', from: 'a', to: 'b' }] };
  expect((await importFiles({ [ON_SITE]: onSite, rerouted })).runs).toMatchObject([{ labels: [] }]);
});

test('a fragment of a run does not take the place of a site’s whole copy', async () => {
  const events = [{ type: 'handoff', from: 'a', to: 'b' }];
  const fragment = { ...own('late'), missing: ['The other spans would add to it.'] };
  expect((await importFiles({ [ON_SITE]: { ...own('whole'), events }, fragment })).runs).toMatchObject([
    { task: 'whole', events, findings: [{ code: 'raw_record_missing' }] },
  ]);
});

test('sources undo a site’s redaction, and a trace alone keeps the site’s report and task', async () => {
  const { runs } = await importFiles(masdriftFolder());
  const site = { [ON_SITE]: redacted(runs[0]) };
  expect(await importFiles({ ...site, ...masdriftFolder() })).toMatchObject({ runs, unmatched: [] });

  const [{ events, request }] = runs;
  expect(await importFiles({ ...site, ...traceOnly })).toMatchObject({
    runs: [{ events, request, labels: [{ source: 'judge' }], findings: [] }],
    unmatched: [],
  });
});

test('a site’s finding of no run stands once, until its family has a source file', async () => {
  const { unmatched } = await importFiles({ report: masdriftReport() });
  const brought = ['a', 'b'].map((site) => partOfFinding(unmatched[0]!, site));
  expect(createAssembler([])(brought).unmatched).toEqual([unmatched[0]]);
  const { parts } = await importFiles(traceOnly);
  expect(createAssembler([])([...brought, ...parts]).unmatched).toEqual([]);
});

test('a report has no part that every family would need, and says so if it is empty', async () => {
  const { parts, problems } = await importFiles({ a: masdriftReport(), b: masdriftReport({ runs: [] }) });
  expect(parts).toMatchObject([{ family: expect.any(String) }]);
  expect(problems).toEqual([{ file: 'b', reason: expect.stringContaining('covers no runs') }]);
});

test('a copy with other whitespace and key order is a plain duplicate', async () => {
  const { runs, duplicates } = await importFiles({ b: masdriftTrace(), a: canonicalJson(masdriftTrace()) });
  expect(runs).toMatchObject([{ source_file: 'a', findings: [] }]);
  expect(duplicates).toEqual([{ id: runs[0]!.id, file: 'b', keptFile: 'a' }]);
});

test('different runs under one id both count, and the second says so', async () => {
  const { runs } = await importFiles({ 'b.json': own('second'), 'a.json': own('first') });
  expect(runs).toMatchObject([
    { id: 'mine', task: 'first', findings: [] },
    {
      task: 'second',
      findings: [{ code: 'conflicting_duplicate', message: expect.stringContaining('b.json') }],
    },
  ]);
});

test('a part that cannot be assembled costs no other', async () => {
  const { parts, runs } = await importFiles(masdriftFolder());
  const broken = ['masdrift', 'hoplens', 'unheard-of'].map((format) => ({
    ...parts[0]!,
    format,
    file: 'broken',
    data: 7,
  }));
  const assembled = assembleAll([...broken, ...parts]);
  expect(assembled.runs).toEqual(runs);
  expect(assembled.unmatched.map(({ code }) => code)).toEqual(Array(3).fill('part_not_assembled'));
});

test('a trace of too many spans is refused by its file, and no other', async () => {
  const { parts, runs } = await importFiles({ leak: agentleakFile() });
  const span = { format: 'otel', kind: 'span', family: 'f', file: 'spans.jsonl', data: {} };
  expect(assembleAll(parts.concat(Array(MAX_EVENTS + 1).fill(span)))).toMatchObject({
    runs,
    unmatched: [{ message: expect.stringMatching(/^spans.jsonl: .*more than 500,000 events/) }],
  });
});

test('ids stay as they are, since links and labels hang on them', async () => {
  const { runs } = await importFiles({ trace: masdriftTrace(), leak: agentleakFile() });
  expect(runs.map(({ id }) => id)).toMatchInlineSnapshot(`
    [
      "874c80~8b57a861270842",
      "efc3f5~049ec840781502",
      "efc3f5~e516ddf4183ce9",
    ]
  `);
});
