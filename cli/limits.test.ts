import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync, truncateSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { afterAll, expect, test } from 'vitest';
import { largeFiles } from '@/e2e/fixtures/large';
import { COMMAND, finished } from '@/e2e/support/cli';
import { folderOf } from '@/e2e/support/folders';
import { MAX_EVENTS } from '@/lib/formats/limits';
import { MAX_FILE_BYTES } from '@/lib/io/limits';

/** A command that passes either cap dies, and so has no exit code. */
function capped(heapMegabytes: number, ...args: string[]) {
  const flags = [`--max-old-space-size=${heapMegabytes}`, COMMAND];
  return finished(spawn(process.execPath, [...flags, ...args], { timeout: 100_000, killSignal: 'SIGKILL' }));
}

const folders: string[] = [];
const temporary = (files) => folders[folders.push(folderOf(files)) - 1]!;
afterAll(() => folders.forEach((folder) => rmSync(dirname(folder), { recursive: true })));

const GOOD = { hoplens: 1, id: 'good', events: [] };
/** Gzip members join into one file, so a large one takes no time to make. */
const repeated = (text: string, megabytes: number) =>
  Buffer.concat(Array(megabytes).fill(gzipSync(text.repeat(1e6 / text.length))));
const after = (start: string, rest: Buffer) => Buffer.concat([gzipSync(start), rest]);

test(
  'each file past a limit is refused by name, place and cause, and the rest is read',
  { tags: ['slow'] },
  async () => {
    const folder = temporary({
      'good.json': GOOD,
      'huge.jsonl': '',
      'bomb.zip': zipSync({
        'inner.gz': after('{"hoplens_release":1}\n', repeated(`${' '.repeat(999)}\n`, 5000)),
      }),
      'long.gz': after('{"hoplens":1,"raw":"', repeated('x', 201)),
      'deep.gz': repeated('[', 50),
      'wide.gz': after('[', repeated('{},0,', 35)),
      'events.json': { ...GOOD, events: Array(MAX_EVENTS + 1).fill({}) },
      'foreign.gz': after('{"hoplens":1}\n', repeated('{ }\n', 100)),
      'labels.gz': after('run_id,reviewer\n', repeated(',', 21)),
    });
    // A file with a hole takes no room on the disk.
    truncateSync(join(folder, 'huge.jsonl'), MAX_FILE_BYTES + 1);

    const { code, stdout, stderr } = await capped(400, 'convert', folder);
    expect(code).toBe(0);
    expect(JSON.parse(stdout).id).toBe('good');
    for (const refusal of [
      'huge.jsonl: larger than 20 GB',
      'bomb.zip: it unpacks to more than 250 times its size',
      'long.gz: line 1: more than 200 million characters in one JSON value',
      'deep.gz: line 1, column 257: JSON nested more than 256 deep',
      'wide.gz: line 1, column 33333334: more than 20,000,000 items in one JSON value',
      'events.json: events: more than 500,000 events in one run',
      'foreign.gz: given up at line 100001, after 100,000 unreadable records in a row',
      'labels.gz: a labels table of more than 20 MB',
    ])
      expect(stderr).toContain(`Skipped traces/${refusal}`);
  },
);

test.each([
  ['FROM range(1000000000000)', 'The result has more than 2,000,000 rows.'],
  ["SELECT repeat('x', 10000) FROM range(1000000)", 'The result has more than 250 MB.'],
  ['SELECT range(range) FROM range(40000000, 40000001)', 'The result has more than 250 MB.'],
  [
    "SELECT repeat('x', if(range = 0, 1000000, 1)) FROM range(10000)",
    'The result is too large to print as a table.',
  ],
])('refuses the result of %s', async (sql, refusal) => {
  const result = await capped(100, 'sql', temporary({ 'good.json': GOOD }), '-q', sql);
  expect(result).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining(`hoplens: ${refusal}`) });
});

test('Ctrl-C ends a query that would never end', async () => {
  // Says when DuckDB has been at work on the query for a while.
  const announce = `
    const { prototype } = require(require.resolve('@duckdb/node-api', { paths: [process.cwd()] })).DuckDBConnection;
    const { stream } = prototype;
    prototype.stream = function (sql) {
      const start = process.cpuUsage();
      setInterval(() => process.cpuUsage(start).user > 300_000 && console.log('running'), 20);
      return stream.call(this, sql);
    };`;
  const preload = join(temporary({ 'announce.cjs': announce }), 'announce.cjs');
  const args = [
    'sql',
    temporary({ 'good.json': GOOD }),
    '-q',
    'SELECT sum(hash(range)) FROM range(1000000000000000)',
  ];
  const child = spawn(process.execPath, ['--require', preload, COMMAND, ...args], {
    timeout: 100_000,
    killSignal: 'SIGKILL',
  });
  await once(child.stdout, 'data');
  child.kill('SIGINT');
  expect(await once(child, 'exit')).toEqual([null, 'SIGINT']);
});

test(
  'a 50 MB message, 100,000 events, a chain 5,000 deep and cyclic parents are analysed',
  { tags: ['slow'] },
  async () => {
    const sql = `SELECT source_file, max(depth) AS depth, any_value(lost_at_hop) AS lost,
      (SELECT count(*) FROM designations d WHERE d.run_id = r.run_id AND origin_seq = 0) AS traced
    FROM runs r JOIN handoffs USING (run_id) GROUP BY source_file, r.run_id ORDER BY 1`;
    const { code, stdout } = await capped(
      800,
      'sql',
      temporary(largeFiles()),
      '--strict',
      '--json',
      '-q',
      sql,
    );
    expect(code).toBe(0);
    expect(JSON.parse(stdout).map(Object.values)).toEqual([
      ['traces/cyclic-spans.jsonl', 1, null, 0],
      ['traces/deep-spans.jsonl', 5000, null, 0],
      ['traces/long-message.json', 1, null, 1],
      ['traces/many-events.json', 5000, 4001, 19_000],
    ]);
  },
);
