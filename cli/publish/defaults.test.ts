import * as fs from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { call, delegate, runOf } from '@/e2e/fixtures/runs';
import { hoplens, sqlRows } from '@/e2e/support/cli';
import { folderOf } from '@/e2e/support/folders';
import { filesIn, sitePlace } from '@/e2e/support/site';

const fixture = (name: string) => `e2e/fixtures/defaults/${name}`;

const REVIEWERS = "SELECT name FROM hop_labels WHERE source = 'reviewer'";

function place() {
  const made = sitePlace();
  onTestFinished(made.remove);
  return made;
}

/** Which of these words any file of the author's release holds, its facts and search index among them. */
function shownOn(site: string, words: string[]) {
  const text = filesIn(site)
    .filter(({ path }) => /^(releases.(published|index)|claims|hoplens-site)/.test(path))
    .map(({ path, bytes }) => (path.endsWith('.gz') ? gunzipSync(bytes) : bytes).toString('latin1'))
    .join('\n')
    .toLowerCase();
  return words.filter((word) => text.includes(word.toLowerCase()));
}

test('a site holds no key, raw record or image, and a raw record that is included is screened', async () => {
  const { site } = place();
  const paths = [fixture('publish-secret-default'), fixture('publish-raw-record')];
  const secrets = [
    'FAKEfake',
    '/Users/alice',
    '9f8e7d6c',
    'Hunter2',
    'wJalrX',
    'abcd1234efgh',
    'Tr0ub4dor',
    'correcthorse',
    '0123456789abcdef0',
    'RkFLRUZB',
    'UEFTU1BP',
  ];
  const personal = ['alice.jones@', 'bob.smith@', '203.0.113.7', 'acme-secret'];

  const { code, stdout } = await hoplens('publish', ...paths, '--out', site);
  expect([code, shownOn(site, [...secrets, ...personal])]).toEqual([0, []]);
  expect(stdout).toMatch(/no email addresses[^]*Left out.*raw records, images/);

  const withRaw = await hoplens('publish', ...paths, '--out', site, '--include', 'raw');
  expect(shownOn(site, [...secrets, ...personal])).toEqual(personal);
  expect(withRaw.stdout).toMatch(/Public: .*raw records\.\nThe site shows 2 email addresses, in 2 runs/);
});

test('home paths and images go from every part of a site, and the manifest adds them', async () => {
  const { site } = place();
  const home = '/Users/quillon';
  const images = [{ media_type: 'image/png', data: 'cGl4ZWxz' }];
  const run = runOf(
    [
      { ...delegate('a', 'b', `Read ${home}/a`), prompt: `In ${home}`, reasoning: `See ${home}` },
      call('b', 'Read', { args: { path: String.raw`C:\Users\quillon\a` }, images }),
    ],
    { id: 'a~1', task: home, state: { cwd: home }, findings: [{ code: 'note', message: home }] },
  );
  const traces = folderOf({ 'run.json': run }, '-Users-quillon-shop');
  const publish = (fields: object, ...flags: string[]) => {
    const featured = ['a%7E1', 'http://127.0.0.1:4670/?view=run&run=a%7E1&hop=1'].map((run, at) => ({
      slug: `case-${at}`,
      run,
      caption: home,
    }));
    const folder = folderOf({ 'm.json': { hoplens_publish: 1, featured, ...fields } });
    return hoplens('publish', traces, '--manifest', join(folder, 'm.json'), '--out', site, ...flags);
  };
  const words = ['quillon', 'cGl4ZWxz'];

  expect([(await publish({})).code, shownOn(site, words)]).toEqual([0, []]);
  const { featured } = JSON.parse(fs.readFileSync(join(site, 'releases/published/manifest.json'), 'utf8'));
  expect(featured).toMatchObject([{ run: 'a~1' }, { run: 'a~1' }]);
  await publish({ include: ['home-paths', 'images'] });
  expect(shownOn(site, words)).toEqual(words);
  await publish({ include: ['home-paths', 'images'] }, '--redact');
  expect(shownOn(site, words)).toEqual(['cGl4ZWxz']);
});

test('labels are published without names and notes, and publishing again drops nothing', async () => {
  const { site } = place();
  const folder = fixture('republish-loses-labels');
  const publish = (...args: string[]) => hoplens('publish', ...args, '--out', site);
  const state = async () => ({
    ...JSON.parse(fs.readFileSync(join(site, 'releases/published/manifest.json'), 'utf8')),
    labels: await sqlRows([site], "SELECT name, status FROM hop_labels WHERE source = 'reviewer'"),
  });
  const whole = {
    title: 'Paper',
    authors: ['Anonymous'],
    featured: [{ slug: 'refund' }],
    labels: [{ name: 'Anonymous 1', status: 'present' }],
  };

  await publish(folder, '--manifest', `${folder}/publish.json`);
  expect(shownOn(site, ['Ann Lee', 'mislabels'])).toEqual([]);
  expect(await publish(`${folder}/runs.jsonl`)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("lacks the earlier one's labels. Nothing was published."),
  });
  expect(await state()).toMatchObject(whole);

  expect(await publish(site, `${folder}/labels.csv`)).toMatchObject({ code: 0 });
  expect(await state()).toMatchObject(whole);
  await publish(folder, '--include', 'names', '--include', 'notes');
  expect(shownOn(site, ['Ann Lee', 'mislabels'])).toHaveLength(2);
});

test('beside a site, a reviewer is its anonymous one if their answers agree, and is asked if they differ', async () => {
  const { site } = place();
  const folder = fixture('republish-loses-labels');
  await hoplens('publish', folder, '--out', site);
  const given = fs.readFileSync(`${folder}/labels.csv`, 'utf8');
  const reviewers = (labels: string) =>
    hoplens('sql', site, folderOf({ 'labels.csv': labels }), '--csv', '-q', REVIEWERS);

  expect((await reviewers(given)).stdout).toMatch(/^name\s+Ann Lee\s*$/);
  const changed = given.replace('present', 'absent');
  expect((await reviewers(changed)).stderr).toContain('call them "Anonymous 1" in the label file');
  const named = await reviewers(changed.replace('Ann Lee', 'Anonymous 1'));
  expect(named.stdout).toMatch(/^name\s+Anonymous 1\s*$/);
});

test('a site among the results does not bring a withdrawn run back, and one that lacks a file is an error', async () => {
  const { site, parent } = place();
  const other = join(parent, 'other');
  fs.cpSync(fixture('site-inside-results'), parent, { recursive: true });
  await hoplens('publish', parent, '--out', site);
  fs.rmSync(join(parent, 'withdrawn.jsonl'));

  const { stdout, stderr } = await hoplens('publish', parent, '--out', other, '--strict');
  expect([stdout, stderr]).toEqual([
    expect.stringMatching(/^Published 1 run /),
    expect.stringMatching(/Left out \S+site: /),
  ]);
  expect(shownOn(other, ['withdrew'])).toEqual([]);
  expect(await sqlRows([parent, site], 'SELECT run_id FROM runs ORDER BY 1')).toHaveLength(2);

  const runs = join(site, 'releases/published/runs');
  fs.rmSync(join(runs, fs.readdirSync(runs)[0]!));
  expect(await hoplens('convert', site)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('is missing'),
  });
});
