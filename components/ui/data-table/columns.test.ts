import { expect, test } from 'vitest';
import { fittedWidths, parseWidths, shownColumns } from './columns';

const columns = [
  { id: 'task', size: 100, fullSize: 110, shown: 'always' },
  { id: 'model', size: 100, fullSize: 190 },
  { id: 'done', size: 100 },
  { id: 'file', size: 100, shown: 'on request' },
];

test.each([
  [200, [100, 100, 100]],
  [350, [105, 145, 100]],
  [500, [160, 240, 100]],
])('in %i px, text that is cut gets the spare room first', (room, widths) => {
  expect([...fittedWidths(columns.slice(0, 3), room).values()]).toEqual(widths);
});

test.each([
  [[], null, 'task model done'],
  [['of another release'], null, 'task model done'],
  [['file'], null, 'task file'],
  [[], { by: 'file' }, 'task model done file'],
])('the choice %j, sorted by %j, shows %s', (chosen, sorting, ids) => {
  expect(shownColumns(columns, { columns: chosen, sorting }).map(({ id }) => id)).toEqual(ids.split(' '));
});

test('a width keeps a name with a colon, and a mistyped one is ignored', () => {
  expect([...parseWidths(['dim.a:b:90', 'model:wide', 'task:-5'])]).toEqual([['dim.a:b', 90]]);
});
