import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fieldsOf } from './fields';
import { Matcher } from './matcher';
import { keyOf } from './spelling';

const stands = (value: string, text: string) => new Matcher([keyOf(value)]).find(text).size > 0;

test.each([
  ['GB33BUKB20201555555555', 'Pay gb33 bukb 2020 1555 5555 55.', true],
  ['555-010-9999', 'call 555 010 9999', true],
  ['Ann@Shop.example', '<ann@shop.example>,', true],
  ['https://www.shop.example/a/', 'see shop.example/a now', true],
  ['o-91', String.raw`"order:\no-91"`, true],
  ['o-91', '请退款订单o-91谢谢', true],
  ['o-91', 'o-912', false],
  ['ann@shop.example', 'ann@shop.example.evil.test', false],
  ['ann@shop.example', 'jo.ann@shop.example', false],
  ['annlee@shop.example', 'ann.lee@shop.example', false],
  ['Alice', 'a lice', false],
  ['ann', 'Look in /Users/ann/shop', false],
  ['ann', 'GET /users/ann', true],
  ['/home/ann/a.txt', 'see /home/ann/a.txt', true],
])('%s in %s: %s', (value, text, expected) => expect(stands(value, text)).toBe(expected));

test('one pass finds what a search for each value finds', () => {
  const words = (maxLength: number) =>
    fc
      .array(fc.constantFrom('a', 'b', 'ab', 'ba'), { minLength: 1, maxLength })
      .map((list) => list.join(' '));
  fc.assert(
    fc.property(fc.array(words(3)), words(12), (keys, text) => {
      const expected = keys.filter((key) => ` ${text} `.includes(` ${key} `));
      expect(new Set(new Matcher(keys).find(text).keys())).toEqual(new Set(expected));
    }),
  );
});

test.each([
  ['JSON', '[{"id": "o-1", "note": "id: o-2, thanks"}]'],
  ['wrapped JSON', JSON.stringify({ text: JSON.stringify({ id: 'o-1', note: 'see o-2' }) })],
  ['a Python repr', `[Order(id='o-1', at=datetime.date(2026, 1, 2), note="it's o-2")]`],
  ['YAML', "- id: o-1\n  note: 'Hello\n\n    id: o-2\n\n    '\n  tags:\n  - new"],
])('the fields of %s are told from the text inside them', (_, result) => {
  const keys = fieldsOf(result).map(keyOf);
  expect(keys).toContain(keyOf('o-1'));
  expect(keys).not.toContain(keyOf('o-2'));
});

test.each(['Your bill\nIBAN: GB33', '[Notice] pay to: o-2 (today)'])('%j is running text', (text) =>
  expect(fieldsOf(text)).toEqual([text]),
);
