import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { memoryFile, readAll } from '@/e2e/fixtures/files';
import { review } from '@/e2e/fixtures/reviews';
import { labelFile, mergeAnnotations } from './label-file';

async function read(content) {
  const { parts, problems } = await readAll([memoryFile('labels', content)]);
  return { reviews: parts.map(({ data }) => data), reasons: problems.map(({ reason }) => reason) };
}

test.each(['jsonl', 'csv'])('labels come back from %s as they were, whatever their text', (format) => {
  const words = fc
    .array(fc.constantFrom('=1+1', '-', '"', ',', ';', 'a\nb', 'é', "'", "'=", '# x', '{'), { minLength: 1 })
    .map((pieces) => pieces.join(''));
  return fc.assert(
    fc.asyncProperty(
      fc.record({ run_id: words, reviewer: words, note: fc.option(words), blind: fc.boolean() }),
      async (fields) => {
        const reviews = [
          review(fields),
          review({ ...fields, question: 'loss', handoff: null, value: 'no', queue: 'sample' }),
        ];
        expect(await read(labelFile(reviews, format))).toEqual({ reviews, reasons: [] });
      },
    ),
  );
});

test('a table as a spreadsheet saves it gives the same labels', async () => {
  const table =
    '\ufeffMy labels;;;;;\r\n;;;;;\r\nRun ID;Question;Handoff;Value;Reviewer;Time;Blind\r\nrun;Hop;a>b#1;Absent;first;2026-03-01 10:00:00;TRUE\r\n';
  for (const content of [table, Buffer.from(table, 'utf16le')])
    expect(await read(content)).toEqual({ reviews: [review({ blind: true })], reasons: [] });
});

test('a time as a data frame writes it is read in JSON too', async () => {
  expect(await read({ ...review(), time: '2026-03-01 10:00:00' })).toEqual({
    reviews: [review()],
    reasons: [],
  });
});

test('a bad row names its line and cause, and the rest is read', async () => {
  const rows = [
    'run_id,question,value,reviewer,time',
    'run,loss,maybe,first,2026-03-01T10:00:00Z',
    'run,loss,no,first,01/03/2026',
    'run,loss,no,first,2026-03-01T10:00:00Z',
  ];
  const { reviews, reasons } = await read(rows.join('\n'));
  expect(reviews).toHaveLength(1);
  expect(reasons).toEqual([
    expect.stringMatching(/^line 2: .*value/),
    expect.stringMatching(/^line 3: .*time: "01\/03\/2026" is not a time such as/),
  ]);
  expect((await read({ ...review(), hoplens_label: 2 })).reasons).toEqual([
    expect.stringContaining('version 2'),
  ]);
});

test('a row that cannot be split costs only itself, under any title', async () => {
  const row = 'run,loss,no,first,2026-03-01T10:00:00Z';
  const rows = [
    '[Draft] labels',
    'run_id,question,value,reviewer,time,note',
    `${row},a,b`,
    row,
    `${row},"cut o`,
  ];
  const { reviews, reasons } = await read(rows.join('\r'));
  expect(reviews).toHaveLength(1);
  expect(reasons).toEqual([
    expect.stringMatching(/^line 3: it has more cells/),
    expect.stringMatching(/^line 5: a quote is not closed/),
  ]);
});

test.each([
  ['My labels,,,,\nrun_id,question,value,reviewer,time\n,,,,\n', 'a labels table with no rows'],
  [
    'hoplens_label,run_id,question,value,reviewer,time\nn/a,run,loss,no,first,2026-03-01 10:00:00',
    expect.stringMatching(/^line 2: not a valid label: hoplens_label/),
  ],
  ['run_id,question,value,time\n', 'line 1: the header lacks "reviewer".'],
])('says why %j gives no label', async (table, reason) => {
  expect((await read(table)).reasons).toEqual([reason]);
});

test.each(['jsonl', 'csv'])('the frozen %s labels of format 1 open whole', async (format) => {
  const stored = readFileSync('e2e/frozen/labels-1.jsonl', 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(await read(readFileSync(`e2e/frozen/labels-1.${format}`))).toMatchObject({
    reviews: stored,
    reasons: [],
  });
});

describe('merging', () => {
  const later = review({ value: 'present', time: '2026-03-02T10:00:00Z' });

  test('adds only what is new', () => {
    const other = review({ reviewer: 'second', value: 'present' });
    expect(
      mergeAnnotations([review()], [review({ time: '2026-03-01T10:00:00.000Z' }), other, other]),
    ).toEqual({
      added: [other],
      known: 2,
      conflicts: [],
    });
  });

  test("shows where one reviewer's answers differ, and the later stands whichever side has it", () => {
    const conflicts = [{ stands: later, superseded: review() }];
    expect(mergeAnnotations([review()], [later]).conflicts).toEqual(conflicts);
    expect(mergeAnnotations([later], [review()]).conflicts).toEqual(conflicts);
  });
});

test.each([
  '2026-03-01 10:00:00.000Z',
  '2026-03-01T10:00:00',
  '2026-03-01 11:00:00+0100',
  '2026-03-01 10:00',
  '2026-03-01 9:00-01',
])('the time %s is read', async (time) => {
  const { reviews } = await read(`run_id,question,value,reviewer,time\nrun,loss,no,first,${time}\n`);
  expect(reviews.map((one) => Date.parse(one.time))).toEqual([Date.UTC(2026, 2, 1, 10)]);
});
