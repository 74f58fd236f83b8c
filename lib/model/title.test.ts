import { expect, it } from 'vitest';
import { titleOf } from './title';

it.each([
  ['refund', 'ab12cd~0f', 'out/spans.json', 'refund'],
  [null, 'ab12cd~0f', 'out/spans.json', 'spans.json · ab12cd'],
  [null, 'ab12cd~0f', null, 'ab12cd~0f'],
  [null, 'my-own-id', 'runs.jsonl', 'my-own-id'],
])('task %s, id %s and file %s give “%s”', (task, id, source_file, title) =>
  expect(titleOf({ task, id, source_file, request: null })).toBe(title),
);

it('goes by the request where there is no task, on one line', () => {
  const run = { task: null, id: 'ab12cd~0f', source_file: 'spans.json' };
  expect(titleOf({ ...run, request: '\n Refund it.\n\n  Ask first. ' })).toBe('Refund it. Ask first.');
  expect(titleOf({ ...run, request: 'a'.repeat(500) })).toBe(`${'a'.repeat(99)}…`);
  expect(titleOf({ ...run, request: ' ' })).toBe('spans.json · ab12cd');
  expect(titleOf({ ...run, task: 'refund', request: 'Refund it.' })).toBe('refund');
});
