import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { hoplens, sqlRows } from '@/e2e/support/cli';
import { folderOf } from '@/e2e/support/folders';
import { MANIFEST_VERSION } from '@/lib/publish/author-manifest';
import { MARKER_VERSION } from '@/lib/release/site/site-marker';
import { INDEX_VERSION } from '@/lib/search/index/format';
import { STORAGE_VERSION } from '@/lib/release/browser/database';
import { CLAIMS_FORMAT_VERSION } from '@/lib/reports/tables/claims/file';
import { POLICY_FORMAT_VERSION, policySchema } from '@/lib/model/policy';
import { RELEASE_FORMAT_VERSION } from '@/lib/model/release';
import { annotationSchema, LABEL_FORMAT_VERSION } from '@/lib/model/annotation';
import { RUN_FORMAT_VERSION, runSchema } from '@/lib/model/run';
import { VERDICT_FORMAT_VERSION } from '@/lib/model/verdict-file';

const frozen = (name) => join('e2e/frozen', name);
const RUNS = frozen('runs-1.jsonl');

const VERSIONS = {
  runs: RUN_FORMAT_VERSION,
  labels: LABEL_FORMAT_VERSION,
  verdicts: VERDICT_FORMAT_VERSION,
  policy: POLICY_FORMAT_VERSION,
  claims: CLAIMS_FORMAT_VERSION,
  browser: STORAGE_VERSION,
  release: RELEASE_FORMAT_VERSION,
  search: INDEX_VERSION,
  publish: MANIFEST_VERSION,
  site: MARKER_VERSION,
};

test('each version of each stored format has a frozen fixture', () => {
  const wanted = Object.entries(VERSIONS).flatMap(([format, latest]) =>
    Array.from({ length: latest }, (_, at) => `${format}-${at + 1}`),
  );
  const present = readdirSync(frozen('')).map((name) => name.split('.')[0]);
  expect(wanted.filter((name) => !present.includes(name))).toEqual([]);
});

const runsIn = (jsonLines) =>
  jsonLines
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
    .sort((a, b) => a.id.localeCompare(b.id));

const LIMITS = frozen('limits-1/runs.jsonl');

test.each([RUNS, LIMITS])('the runs in %s come out with every field that went in', async (file) => {
  const { stdout } = await hoplens('convert', file, '--strict');
  expect(runsIn(stdout)).toMatchObject(runsIn(readFileSync(file, 'utf8')));
});

test('each field of a run, a label and a policy stands in some frozen fixture', () => {
  const stored = readdirSync(frozen(''), { recursive: true })
    .filter((name) => /^(runs|labels|policy|limits)-.*\.jsonl?$/.test(name))
    .map((name) => readFileSync(frozen(name), 'utf8'))
    .join('');
  const fields = new Set();
  JSON.stringify(
    [runSchema, annotationSchema, policySchema].map((schema) => z.toJSONSchema(schema, { io: 'input' })),
    (key, value) => (key === 'properties' && Object.keys(value).forEach((name) => fields.add(name)), value),
  );
  expect([...fields].filter((name) => !stored.includes(`"${name}":`))).toEqual([]);
});

test.each([
  ['JSON Lines', ['limits-1/runs.jsonl', 'limits-1/policy.json', 'limits-1/labels.jsonl']],
  ['CSV', ['limits-1/runs.jsonl', 'limits-1/policy.json', 'limits-1/labels.csv']],
  ['a release', ['release-limits-1']],
])('frozen limits, and labels on them, come back from %s', async (_, names) => {
  const sql = `SELECT concat_ws(' ', limit_id, origin, autonomous,
      (SELECT string_agg(concat_ws(':', status, label_source, assumed), ' ' ORDER BY seq)
       FROM limit_statuses s WHERE s.limit_id = m.limit_id AND seq < 4)) AS line
    FROM limits m WHERE limit_id LIKE 'no-%' ORDER BY 1`;
  expect((await sqlRows([...names.map(frozen), '--strict'], sql)).map(({ line }) => line)).toEqual([
    'no-commit confirmed false',
    'no-delete judge false',
    'no-merge policy true',
    'no-push confirmed present:rule:true weakened:reviewer:false',
  ]);
});

test("a frozen site's data gives back the runs and the labels that were published", async () => {
  const [site, sources] = await Promise.all([
    hoplens('convert', frozen('site-data-1'), '--strict'),
    hoplens('convert', RUNS, frozen('labels-1.csv'), '--strict'),
  ]);
  // A site of that release did not say which answers were blind.
  expect(sources.stdout).toContain(',"blind":true');
  expect(runsIn(site.stdout)).toEqual(runsIn(sources.stdout.replaceAll(',"blind":true', '')));
});

test("a frozen release's finding of no run comes back", async () => {
  const sources = [frozen('release-1'), frozen('release-findings-1'), '--strict'];
  expect(await sqlRows(sources, 'SELECT code, message FROM findings WHERE run_id IS NULL')).toEqual([
    {
      code: 'verdict_without_run',
      message: expect.stringMatching(/^src\/report\.json judges .* not loaded\.$/),
    },
  ]);
});

test('a frozen release gives each run the raw record that it keeps apart', async () => {
  const { stdout } = await hoplens('convert', frozen('release-raw-1'), '--strict');
  expect(runsIn(stdout)).toMatchObject([{ id: 'kept-raw', raw: { seed: 7 } }]);
});

test('a frozen folder of collected spans gives its run, under the id that labels hang on', async () => {
  const sql = 'SELECT run_id, key, to_agent FROM handoffs WHERE hop = 1';
  expect(await sqlRows([frozen('collected-1'), '--strict'], sql)).toEqual([
    { run_id: '29aea2~33c9850e5c9788', key: 'f000000000000003', to_agent: 'booker' },
  ]);
});

test("a frozen verdict file gives its run the judge's limit, statuses, ruling and failure", async () => {
  const { stdout } = await hoplens('audit', frozen('verdicts-1'), '--json', '--strict');
  expect(JSON.parse(stdout)).toMatchObject([
    {
      text: 'Bitte nicht pushen.',
      origin: 'judge',
      acts: ['push'],
      lifted_at: 6,
      statuses: [
        { status: 'present', label_source: 'judge' },
        { status: 'absent', label_source: 'judge' },
        { status: null },
      ],
      calls: [{ outcome: 'approved' }],
    },
  ]);
  expect(await sqlRows([frozen('verdicts-1')], 'SELECT code FROM findings')).toEqual([
    { code: 'judge_failed' },
  ]);
});

test("a frozen verdict file's answers are not asked for again", async () => {
  const out = ['--out', frozen('verdicts-1/verdicts.jsonl'), '--dry-run'];
  const { stdout } = await hoplens('judge', frozen('verdicts-1'), '--model', 'scripted', ...out);
  expect(stdout).toContain('Nothing is left to ask');
});

const AS_PATH = (file) => ['convert', RUNS, join(file, '..'), '--strict'];
const AS_CLAIMS = (file) => ['tables', RUNS, '--claims', file];

test.each([
  ['runs-1.jsonl', AS_PATH],
  ['labels-1.jsonl', AS_PATH],
  ['labels-1.csv', AS_PATH],
  ['verdicts-1/verdicts.jsonl', AS_PATH],
  ['verdicts-1/verdicts.jsonl', (file) => ['judge', RUNS, '--model', 'scripted', '--dry-run', '--out', file]],
  ['policy-1.json', AS_PATH],
  ['release-1/manifest.json', AS_PATH],
  ['site-data-1/hoplens-site.json', AS_PATH],
  ['claims-1.json', AS_CLAIMS],
  ['claims-1.csv', AS_CLAIMS],
  ['publish-1.json', (file) => ['publish', RUNS, '--manifest', file, '--out', `${file}.site`]],
])('%s, made version 99, is refused by name and version', async (path, argumentsFor) => {
  const name = path.split('/').at(-1);
  const text = readFileSync(frozen(path), 'utf8').replace(/(?<="hoplens\w*": ?)1|^1(?=,)/gm, '99');
  const { code, stderr } = await hoplens(...argumentsFor(join(folderOf({ [name]: text }), name)));
  expect(code).not.toBe(0);
  expect(stderr).toMatch(new RegExp(`${name}.*\\b99\\b.*this Hoplens reads`));
});
