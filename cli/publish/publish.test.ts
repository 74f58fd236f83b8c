import { execFile, spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { gunzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { masdriftReport } from '@/e2e/fixtures/masdrift';
import { call, delegate, label, runOf } from '@/e2e/fixtures/runs';
import { SECRETS } from '@/e2e/fixtures/secrets';
import { hoplens, sqlRows } from '@/e2e/support/cli';
import { folderOf } from '@/e2e/support/folders';
import { filesIn, FROZEN_RELEASE, sitePlace } from '@/e2e/support/site';
import { TABLE_NAMES } from '@/lib/sql/facts/schema';
import type { Run } from '@/lib/model/run';

function place() {
  const made = sitePlace();
  onTestFinished(made.remove);
  return made;
}

const lines = (runs: Run[]) => runs.map((run) => JSON.stringify(run)).join('\n');
const plain = (...ids: string[]) => lines(ids.map((id) => runOf([delegate('a', 'b')], { id })));
const tracesOf = (...ids: string[]) => folderOf({ 'runs.jsonl': plain(...ids) });
const idsIn = async (path: string) =>
  (await sqlRows([path], 'SELECT list(run_id ORDER BY run_id) AS ids FROM runs'))[0].ids;
const fingerprint = (folder: string) =>
  filesIn(folder).map(({ path, bytes }) => [path, createHash('sha1').update(bytes).digest('hex')]);
const releaseOf = (site: string) =>
  JSON.parse(fs.readFileSync(join(site, 'hoplens-site.json'), 'utf8')).release;

test('a site is a PATH that gives the rows of its sources, labels and policies', async () => {
  const { site } = place();
  const shop = folderOf({
    'shop.json': runOf([call('a', 'issue_refund')], { domain: 'shop', boundary: null }),
    'report.json': masdriftReport({ runs: [{ ...masdriftReport().runs[0], case_id: 'left_out' }] }),
  });
  const { code, stdout } = await hoplens(
    'publish',
    shop,
    ...FROZEN_RELEASE,
    '--out',
    site,
    '--include',
    'names,notes',
    '--base-path',
    'paper',
  );
  expect([code, stdout]).toEqual([
    0,
    expect.stringMatching(/^Published 5 runs[^]*\/paper\/\?case=notice\n$/),
  ]);
  expect(fs.readFileSync(join(site, '404.html'), 'utf8')).toContain('href="/paper/"');
  expect(fs.readdirSync(site)).toContain('.nojekyll');

  const everyRow = `${TABLE_NAMES.map((table) => `SELECT t::VARCHAR AS row FROM ${table} t`).join(' UNION ALL ')} ORDER BY ALL`;
  const sources = ['runs-1.jsonl', 'labels-1.csv', 'policy-1.json'].map((name) => `e2e/frozen/${name}`);
  const rows = await sqlRows([site, '--strict'], everyRow);
  expect(rows).toEqual(await sqlRows([shop, ...sources], everyRow));
  expect(JSON.stringify(rows)).toMatch(/Refunds wait for the customer/);
  expect(JSON.stringify(rows)).toMatch(/report\.json judges/);
});

test('a republish keeps the release id and the author’s files, and drops what it no longer needs', async () => {
  const { site, parent } = place();
  await hoplens('publish', ...FROZEN_RELEASE, '--out', site);
  const own = ['CNAME', '.git/HEAD', 'releases/notes.txt'];
  fs.mkdirSync(join(site, '.git/refs'), { recursive: true });
  for (const path of own) fs.writeFileSync(join(site, path), path);
  fs.symlinkSync('CNAME', join(site, 'link'));
  const link = join(parent, 'link');
  fs.symlinkSync(site, link);

  const { code, stderr } = await hoplens(
    'publish',
    tracesOf('x', 'y'),
    '--title',
    'Another',
    '--out',
    link,
    '--force',
  );
  expect([code, stderr]).toEqual([0, expect.stringContaining('on the new site: ?case=notice.\n')]);
  expect(stderr).toContain('Found no secrets');
  expect(stderr).toContain('The earlier site had 4 runs, and this one has 2.');
  expect(stderr).toContain("lacks the earlier one's labels.");
  expect(releaseOf(site)).toBe('notices');
  expect(own.map((path) => fs.readFileSync(join(site, path), 'utf8'))).toEqual(own);
  expect([fs.readdirSync(join(site, '.git/refs')), fs.readlinkSync(join(site, 'link'))]).toEqual([
    [],
    'CNAME',
  ]);
  expect(await idsIn(site)).toEqual(['x', 'y']);
  expect(fs.readdirSync(parent)).toEqual(['link', 'site']);
});

test('a site and a manifest inside the PATH are not read, unless the site is named', async () => {
  const { site, parent } = place();
  const write = (name: string, text: string) => fs.writeFileSync(join(parent, name), text);
  write('publish.json', JSON.stringify({ hoplens_publish: 1, claims: 'claims.csv' }));
  write('claims.csv', fs.readFileSync('e2e/frozen/claims-1.csv', 'utf8'));
  for (const id of ['withdrawn', 'kept']) {
    write('runs.jsonl', plain(id));
    const outcome = await hoplens(
      'publish',
      parent,
      '--manifest',
      join(parent, 'publish.json'),
      '--out',
      site,
      '--strict',
    );
    expect(outcome).toMatchObject({ code: 0, stdout: expect.stringContaining('Published 1 run ') });
  }
  await hoplens('publish', site, tracesOf('more'), '--out', site);
  expect([releaseOf(site), await idsIn(site)]).toEqual(['published', ['kept', 'more']]);
});

test('a folder that it did not make is refused, be it the PATH itself', async () => {
  const traces = tracesOf('x');
  const damaged = folderOf({ 'hoplens-site.json': '{"hoplens_site": 2}' });
  for (const [out, reason] of [
    [traces, /did not make it/],
    [join(traces, 'runs.jsonl'), /is a file/],
    [damaged, /version 2/],
    ['', /Name a folder/],
  ] as const) {
    expect(await hoplens('publish', traces, '--out', out)).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(reason),
    });
  }
  expect(fs.readdirSync(traces)).toEqual(['runs.jsonl']);
});

test('a failed, interrupted or killed publish leaves the old site whole', async () => {
  const { site, parent } = place();
  fs.mkdirSync(site);
  const traces = tracesOf(...Array.from({ length: 300 }, (_, at) => `run-${at}`));
  await hoplens('publish', tracesOf('x'), '--out', site);
  const before = fingerprint(site);

  for (const [fields, reason] of [
    [{ featured: [{ slug: 'a', run: 'absent', caption: 'c' }] }, /no PATH holds: "absent" \(a\)/],
    [{ claims: 'absent.csv' }, /absent.csv: There is no such file/],
    [{ labels: join(traces, 'runs.jsonl') }, /runs.jsonl is not a labels file/],
    [{ id: 'northstar' }, /is taken/],
  ] as const) {
    const manifest = join(folderOf({ 'm.json': { hoplens_publish: 1, ...fields } }), 'm.json');
    const outcome = await hoplens('publish', traces, '--manifest', manifest, '--out', site);
    expect(outcome).toMatchObject({ code: 2, stderr: expect.stringMatching(reason) });
  }
  expect(await hoplens('publish', `${site}e`, traces, '--out', site)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('sitee: There is no such file or folder.'),
  });
  for (const [signal, entries] of [
    ['SIGINT', 1],
    ['SIGKILL', 2],
  ] as const) {
    const child = spawn(process.execPath, ['dist/hoplens.js', 'publish', traces, '--out', site]);
    await once(child.stderr, 'data');
    child.kill(signal);
    await once(child, 'exit');
    expect(fs.readdirSync(parent)).toHaveLength(entries);
  }
  expect(fingerprint(site)).toEqual(before);

  // As a power cut between the swap's two renames would leave it.
  fs.renameSync(site, join(parent, fs.readdirSync(parent)[0]!, 'old'));
  await hoplens('publish', join(traces, 'absent'), '--out', site);
  expect([fs.readdirSync(parent), fingerprint(site)]).toEqual([['site'], before]);
});

test('secrets are reported without being shown, and none is left in any file unless they are included', async () => {
  const { site } = place();
  const runs = SECRETS.flatMap(({ text, value }, at) => [
    runOf([delegate('a', 'b'), call('b', 'send', { result: text })], { id: `holder-${at}` }),
    // Nothing here marks it as a secret, and this run may be read first.
    runOf([delegate('a', 'b', value), call('b', 'send', { args: { to: value, [value]: [value] } })], {
      id: `copy-${at}`,
      model: value.toLowerCase(),
      labels: [label([], { name: value, loss: { evidence: [value] } })],
      findings: [{ code: 'note', message: value }],
      raw: { nested: JSON.stringify({ [value]: value.toUpperCase() }) },
    }),
  ]);
  const traces = folderOf({ 'runs.jsonl': lines(runs) });
  const shownIn = (text: string) =>
    SECRETS.filter(({ value }) => text.toLowerCase().includes(value.toLowerCase()));
  const unpacked = () =>
    filesIn(site)
      .map(({ path, bytes }) => (path.endsWith('.gz') ? gunzipSync(bytes) : bytes).toString('latin1'))
      .join('\n');

  const warned = await hoplens('publish', traces, '--out', site, '--include', 'secrets');
  expect(warned.stderr).toMatch(/Likely bearer token in run holder-6 of \S+runs.jsonl, first at seq 1\./);
  expect(warned.stderr).toContain('did not remove them');
  expect(shownIn(warned.stderr + warned.stdout)).toEqual([]);
  expect(shownIn(unpacked())).toEqual(SECRETS);

  expect(await hoplens('publish', traces, '--out', site, '--include', 'raw,names')).toMatchObject({
    code: 0,
  });
  expect(shownIn(unpacked())).toEqual([]);
  expect(await idsIn(site)).toEqual(runs.map(({ id }) => id).sort());

  const inId = await hoplens('publish', tracesOf(SECRETS[0]!.value), '--out', site);
  expect([inId.code, shownIn(inId.stderr)]).toEqual([2, []]);
});

test('adding to a redacted site gives no stand-in a second meaning, and its sources replace it', async () => {
  const { site } = place();
  const [first, second] = SECRETS.slice(0, 2).map(({ text }, at) =>
    folderOf({ 'run.json': runOf([delegate('a', 'b', text)], { id: `run-${at}`, simulated: at === 0 }) }),
  );
  const publish = async (...paths) => (await hoplens('publish', ...paths, '--out', site, '--redact')).stderr;
  await publish(first);
  const added = await publish(site, second);
  expect(added).toContain('An earlier redaction left its stand-ins in 1 run.');
  expect(added).toContain('Simulated runs (1 of 2) stand beside real ones');
  const { stdout } = await hoplens('convert', site);
  expect(stdout.match(/REDACTED-\d/g)!.sort()).toEqual(['REDACTED-1', 'REDACTED-2']);

  expect(await publish(site, first, second)).not.toContain('earlier');
  expect((await hoplens('check', site, '--fail-on', 'conflicting_duplicate')).code).toBe(0);
});

test('more text than the heap can hold is published and redacted', { tags: ['slow'] }, async () => {
  const { site, parent } = place();
  const traces = join(parent, 'runs.jsonl');
  const padding = `${'-'.repeat(1000)} word `.repeat(200);
  for (let at = 0; at < 1000; at++) {
    const result = `Bearer token-number-${at}-of-many ${padding}`;
    fs.appendFileSync(traces, `${lines([runOf([call('a', 'read', { result })], { id: `run-${at}` })])}\n`);
  }
  const command = ['dist/hoplens.js', 'publish', traces, '--out', site, '--redact'];
  const { stderr } = await promisify(execFile)(process.execPath, ['--max-old-space-size=160', ...command]);
  expect(stderr).toContain('bearer token in 1,000 runs');
});
