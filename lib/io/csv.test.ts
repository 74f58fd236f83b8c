import fc from 'fast-check';
import { csvFormatRows } from 'd3-dsv';
import { expect, test } from 'vitest';
import { readCsv } from './csv';
import { decodeText } from './text';

const read = (text) => readCsv(text, ['run_id', 'note']).map(({ fields }) => Object.fromEntries(fields));
const PLAIN = 'run_id,note\na,"é, ""b"""\n';

test.each([
  ['a byte-order mark', Buffer.from(`\ufeff${PLAIN}`)],
  ['UTF-16', Buffer.from(`\ufeff${PLAIN}`, 'utf16le')],
  ['big-endian UTF-16', Buffer.from(`\ufeff${PLAIN}`, 'utf16le').swap16()],
  ['spaces around the cells', Buffer.from('run_id, note\na , "é, ""b""" \n')],
  ['semicolons, a title and empty rows', Buffer.from('My notes;\r\n;\r\nRun ID; NOTE\r\n;\r\na; é, "b"\r\n')],
  ['tabs and a comment', Buffer.from('note\trun-id\t\n# Checked\t"twice\n"é, ""b"""\ta\t')],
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

test('refuses Windows-1252, and says how to mend it', () => {
  expect(() => decodeText(Buffer.from(PLAIN, 'latin1'))).toThrow('not UTF-8 (save it as UTF-8)');
});

test('a quote that is not closed costs only its line, also where a later row has quotes', () => {
  const faults = [];
  const records = readCsv('run_id,note\na,"open\nb,c\n\nd,"e"\n', ['note'], ({ message }) =>
    faults.push(message),
  );
  expect(records.map(({ line, fields }) => [line, fields.get('note')])).toEqual([
    [3, 'c'],
    [5, 'e'],
  ]);
  expect(faults).toEqual([expect.stringContaining('line 2: a quote is not closed')]);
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
