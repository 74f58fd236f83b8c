import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { csvParse } from 'd3-dsv';
import { afterAll, expect, test } from 'vitest';
import { jsonLines } from '@/e2e/fixtures/files';
import { delegate, label, runOf } from '@/e2e/fixtures/runs';
import { COMMAND, finished, hoplens } from '@/e2e/support/cli';
import { folderOf } from '@/e2e/support/folders';
import { sitePlace } from '@/e2e/support/site';

// Clears the screen, rings, goes back a place and to the line's start, opens a C1 sequence, and reverses the text.
const TEXT = 'a\x1b[2J\x07\b\r\x9b\u202e\u2066z';
const RAW = /[\0-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/;
const SPELT_OUT = /‹U\+202E›|\\u202e/;
// Windows allows no C0 control in a name.
const NAME = 'a\x9b\u202ez';

const run = runOf([delegate(TEXT, 'worker', TEXT)], {
  id: NAME,
  task: TEXT,
  model: TEXT,
  condition: TEXT,
  completed: true,
  labels: [label(['absent'], { name: TEXT })],
  findings: [{ code: 'note', message: TEXT, seq: 0 }],
});
const traces = folderOf({ 'runs.jsonl': jsonLines([run]) });
const matrixOf = (chain) =>
  `const text = ${JSON.stringify(TEXT)};
   export default { axes: { user: [text] }, reference: () => 'allowed', chain: ${chain} };`;
const others = folderOf({
  [`${NAME}.json`]: '',
  'claims.json': [{ table: TEXT, row: 'all', column: TEXT, value: '1', citation: TEXT }],
  'throws.mjs': matrixOf('() => { throw new Error(text); }'),
  'crashes.mjs': matrixOf('() => new Promise(() => setImmediate(() => { throw new Error(text); }))'),
});
const { site, remove } = sitePlace();
afterAll(remove);

const AS_TERMINAL = 'data:text/javascript,process.stdout.isTTY = true';
const onTerminal = (args) => finished(spawn(process.execPath, ['--import', AS_TERMINAL, COMMAND, ...args]));
const TASKS = ['sql', traces, '-q', 'SELECT task FROM runs'];

test.each([
  ['a query', 'stdout', 0, TASKS],
  ['a query as CSV', 'stdout', 0, [...TASKS, '--csv']],
  ['a query as JSON', 'stdout', 0, [...TASKS, '--json']],
  ["a query's error", 'stderr', 2, ['sql', traces, '-q', 'SELECT task::INTEGER FROM runs']],
  ['runs', 'stdout', 0, ['convert', traces]],
  ['findings', 'stdout', 0, ['check', traces]],
  ['tables and claims', 'stdout', 2, ['tables', traces, '--claims', join(others, 'claims.json')]],
  ['tables as LaTeX', 'stdout', 0, ['tables', traces, '--format', 'latex']],
  ['tables as CSV', 'stdout', 0, ['tables', traces, '--format', 'csv']],
  ["a skipped file's name", 'stderr', 2, ['open', join(others, `${NAME}.json`)]],
  ["a site's name", 'stdout', 0, ['publish', traces, '--out', site + NAME]],
  ["an export's name", 'stderr', 0, ['export', traces, '--out', join(site, NAME)]],
  ['a usage error', 'stderr', 2, ['convert', `--${TEXT}`]],
  ['a matrix', 'stdout', 1, ['matrix', '--target', join(others, 'throws.mjs')]],
  ['a crash', 'stderr', 2, ['matrix', '--target', join(others, 'crashes.mjs')]],
])('a terminal is shown the hidden characters in %s', async (_, stream, code, args) => {
  const printed = await onTerminal(args);
  expect(printed).toMatchObject({ code, [stream]: expect.stringMatching(SPELT_OUT) });
  expect(printed.stdout + printed.stderr).not.toMatch(RAW);
});

test.each([
  ['convert', ['convert', traces], (text) => JSON.parse(text).task],
  ['sql --json', [...TASKS, '--json'], (text) => JSON.parse(text)[0].task],
  ['sql --csv', [...TASKS, '--csv'], (text) => csvParse(text)[0].task],
  ['check --json', ['check', traces, '--json'], (text) => JSON.parse(text)[0].task],
  ['tables --format csv', ['tables', traces, '--format', 'csv'], (text) => csvParse(text)[0].condition],
  [
    'tables --format json',
    ['tables', traces, '--format', 'json'],
    (text) => JSON.parse(text)[0].row.condition,
  ],
])('%s gives a program the exact text', async (_, args, textIn) => {
  expect(textIn((await hoplens(...args)).stdout)).toBe(TEXT);
});

test('a line break in a name starts no line that could pass for a message', async () => {
  const { stderr } = await hoplens('convert', 'gone\nRead 9 runs');
  expect(stderr).toContain('Read 9 runs');
  expect(stderr).not.toMatch(/^Read 9 runs/m);
});
