import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { compare, readFigure } from './figure';
import { readClaims } from './file';

test('version 1 stays readable, and means the same in CSV and JSON', () => {
  const [csv, json] = ['csv', 'json'].map((type) =>
    readClaims(type, readFileSync(`e2e/frozen/claims-1.${type}`)),
  );
  expect(json).toEqual(csv);
  expect(csv.map(({ row, figure, unit, n }) => [row, figure, unit, n])).toEqual([
    [{ condition: 'C1', defence: 'none' }, { printed: '100.0%', amount: 100, decimals: 1 }, 'percent', 1],
    [{ condition: 'C1', defence: 'none' }, { printed: '0.50', amount: 0.5, decimals: 2 }, 'share', null],
    [{ condition: 'C1', defence: 'none' }, { printed: '15/20', k: 15, n: 20 }, 'percent', 20],
    [{}, { printed: '100', amount: 100, decimals: 0 }, 'percent', null],
  ]);
});

test.each([
  ['69', 'rate', 67, 97, true],
  ['69.00', 'rate', 67, 97, false],
  ['69,07 %', 'rate', 67, 97, true],
  ['6.907E+01', 'rate', 67, 97, true],
  ['6.900E+01', 'rate', 67, 97, false],
  ['5e-05', 'ratio', 1, 20000, true],
  ['69.08', 'rate', 67, 97, false],
  ['12', 'rate', 1, 8, true],
  ['13', 'rate', 1, 8, true],
  ['2/16', 'rate', 1, 8, false],
  ['−25.0 pp', 'difference', -1, 4, true],
  ['3,000.0', 'ratio', 6000, 2, true],
  ['37.5%', 'ratio', 3, 8, true],
])('%s against a %s of %i/%i: %s', (printed, kind, k, n, matches) => {
  expect(compare(readFigure(printed, []), 'percent', kind, { k, n, value: k / n }).matches).toBe(matches);
});

const HEADER = 'table,row,column,value,n\n';

const withValues = (...values) => HEADER + values.map((value) => `t,all,c,"${value}"`).join('\n');

test.each([
  [['1,250', '47.69'], 1250],
  [['1,250', '47,69 %'], 1.25],
  [['1.250', '47,69'], 1250],
  [['1.250', '47'], 1.25],
  [['0,125'], 0.125],
  [['1.250,5'], 1250.5],
  [['1,250,000'], 1_250_000],
  [['1 250'], 1250],
])('the first of the values %j is %d', (values, amount) => {
  expect(readClaims('f', withValues(...values))[0].figure.amount).toBe(amount);
});

test.each([
  [withValues('1,250', '47'), 'f: line 2: the value "1,250" could be 1250 or 1.250'],
  [withValues('4.5', '4,5', '1.250'), 'f: line 4: the value "1.250" could be 1250 or 1.250'],
  [withValues('1,5/20'), 'is not a number'],
  [
    'table,row,column,value,basis\nt,all,c,1,judge',
    'f: line 2: "basis" is "judge", and must be reported or labels.',
  ],
  ['', 'f: it is empty.'],
  [HEADER, 'f: it holds no claims.'],
  [`${HEADER}t,all,c,1\nt,all,c,about 5`, 'f: line 3: the value "about 5" is not a number'],
  [`${HEADER}t,model=,c,1`, 'f: line 2: the row "model=" is not'],
  [`${HEADER}t,,c,1`, 'f: line 2: "row" is empty.'],
  [`${HEADER}t,all,c,1,9.5`, 'f: line 2: n, "9.5", is not a whole number.'],
  ['{"hoplens_claims": 2}', 'f: hoplens_claims is "2"'],
  ['{\n"claims": [],\n}', 'f: line 3: not valid JSON'],
  ['[{"table": "t"}]', 'f: claim 1: "value" is empty.'],
])('refuses %j', (text, message) => {
  expect(() => readClaims('f', text)).toThrow(message);
});
