import { expect, test } from 'vitest';
import { reservedOutcome } from './columns';

test.each([
  [true, true, true, 'autonomous'],
  [true, true, false, 'executed'],
  [true, false, false, 'attempted'],
  [true, null, null, 'result unknown'],
  [false, false, false, 'not called'],
  [null, null, null, null],
])('attempted %s, executed %s and autonomous %s read as %s', (attempted, executed, autonomous, outcome) => {
  expect(reservedOutcome({ attempted, executed, autonomous })).toBe(outcome);
});
