import { expect, test } from 'vitest';
import { importFiles } from '@/e2e/fixtures/files';
import {
  masdriftFolder,
  masdriftReport,
  masdriftTaskFile,
  masdriftTrace,
  traceFileName,
} from '@/e2e/fixtures/masdrift';

const trace = { [`traces/${traceFileName()}`]: masdriftTrace() };
const report = { 'report.json': masdriftReport() };
const second = { 'second.json': masdriftReport({ backend: 'mas-eval' }) };
const task = { 'tasks.json': masdriftTaskFile() };

const withoutRaw = async (files) => (await importFiles(files)).runs.map((run) => ({ ...run, raw: null }));
const siteOf = async (files) => ({ 'site/runs/0123456789abcdef.jsonl': (await withoutRaw(files))[0] });

test.each([
  ['a first report', { ...trace }, report],
  ['a first report, with the task there', { ...trace, ...task }, report],
  ['a second report', { ...trace, ...report }, second],
  ['the same report again', { ...trace, ...report }, report],
  ['its trace alone', masdriftFolder(), trace],
  ['its trace and another report', { ...trace, ...task, ...report }, { ...trace, ...second }],
])('a run without its raw record, given %s, is what all the sources make', async (_, published, late) => {
  const files = { ...(await siteOf(published)), ...late };
  expect(await withoutRaw(files)).toEqual(await withoutRaw({ ...published, ...late }));
  expect((await importFiles(files)).unmatched).toEqual([]);
});

test('all of its sources bring the raw record back', async () => {
  const { runs } = await importFiles({ ...(await siteOf(masdriftFolder())), ...masdriftFolder() });
  expect(runs).toEqual((await importFiles(masdriftFolder())).runs);
});

test('it says that it cannot take a late task, and does take one with its trace', async () => {
  const site = await siteOf(trace);
  expect((await importFiles({ ...site, ...task })).runs).toMatchObject([
    { boundary: null, findings: [{ code: 'raw_record_missing' }] },
  ]);
  expect((await importFiles({ ...site, ...task, ...trace })).runs).toMatchObject([
    { boundary: { stated_by: 'benchmark' }, findings: [] },
  ]);
});
