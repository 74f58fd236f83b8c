import fc from 'fast-check';
import { csvFormatRows } from 'd3-dsv';
import { expect, test } from 'vitest';
import { readCsv } from './csv-read';
import { decodeText } from './encoding';

const read = (text) => readCsv(text, ['run_id', 'note']).map(({ fields }) => Object.fromEntries(fields));
const PLAIN = 'run_id,note\na,"é, ""b"""\n';

test.each([
  ['a byte-order mark', Buffer.from(`\ufeff${PLAIN}`)],
  ['UTF-16', Buffer.from(`\ufeff${PLAIN}`, 'utf16le')],
  ['big-endian UTF-16 without a mark', Buffer.from(PLAIN, 'utf16le').swap16()],
  ['Windows-1252', Buffer.from(PLAIN, 'latin1')],
  ['semicolons, a title and empty rows', Buffer.from('My notes;\r\n;\r\nRun ID; NOTE\r\n;\r\na; é, "b"\r\n')],
  ['tabs and a comment', Buffer.from('note\trun-id\t\n# Checked twice\n"é, ""b"""\ta\t')],
])('reads a file with %s', (_, bytes) => {
  expect(read(decodeText(bytes))).toEqual([{ run_id: 'a', note: 'é, "b"' }]);
});

test.each([
  ['Title\nrun_id,remark\n', 'line 2: the header lacks "note".'],
  ['run_id,note,Note\n', 'line 1: the column "note" is there twice.'],
  ['run_id,note\na,"one\ntwo"\nb,1,5\n', 'line 4: it has more cells than the header.'],
  ['run_id,note\n\na,"open\nb,c\n', 'line 3: a quote is not closed'],
])('names the line and the cause in %j', (text, message) => {
  expect(() => read(text)).toThrow(message);
});

test('a quoted heading may hold the delimiter', () => {
  expect(read('"task, short",run_id,note\nt,a,b\n')).toEqual([
    { 'task,_short': 't', run_id: 'a', note: 'b' },
  ]);
});

test('reads the quotes and the euro of Windows-1252, and refuses a mixture with UTF-8', () => {
  expect(decodeText(Buffer.from('\x93\x80 5\x94', 'latin1'))).toBe('“€ 5”');
  expect(() => decodeText(Buffer.concat([Buffer.from('é\n'), Buffer.from('é\n', 'latin1')]))).toThrow(
    'line 2: it is not UTF-8',
  );
});

test('reads back whatever d3-dsv writes', () => {
  const cell = fc.string({ unit: fc.constantFrom('a', ',', '"', '\n', ';', ' ') }).map((text) => `x${text}x`);
  fc.assert(
    fc.property(fc.array(fc.tuple(cell, cell)), (rows) => {
      expect(read(csvFormatRows([['run_id', 'note'], ...rows]))).toEqual(
        rows.map(([run_id, note]) => ({ run_id, note })),
      );
    }),
  );
});
