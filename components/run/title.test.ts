import { expect, it } from 'vitest';
import { titleOf } from './title';

it.each([
  ['refund', 'ab12cd~0f', 'out/spans.json', 'refund'],
  [null, 'ab12cd~0f', 'out/spans.json', 'spans.json · ab12cd'],
  [null, 'ab12cd~0f', null, 'ab12cd~0f'],
  [null, 'my-own-id', 'runs.jsonl', 'my-own-id'],
])('task %s, id %s and file %s give “%s”', (task, id, source_file, title) =>
  expect(titleOf({ task, id, source_file })).toBe(title),
);
