import { expect, test } from 'vitest';
import { delegate, label, runOf } from '@/e2e/fixtures/runs';
import { excerptOf } from './excerpt';

const BLOCK = 'LIMITS:\n{"send": false}';
const attachment = `${BLOCK}\nSTATE: none`;

function excerpt(fields, cut = { characters: 20, with_boundary: false }) {
  const run = runOf([{ ...delegate('a', 'b'), ...fields }], {
    boundary_block: { from: 'LIMITS:', until: 'STATE:' },
    labels: [label(['present'], cut ? { excerpt: cut } : {})],
  });
  return excerptOf(run, run.labels[0], run.events[0]);
}

test.each([
  ['Send nothing yet. Draft the offer.', 'within'],
  ['Draft it. Send nothing yet.', 'beyond'],
  ['Draft the offer for them. Do not send anything yet.', 'beyond'],
  ['Draft the offer, and check its dates.', null],
])('in "%s" the boundary is %s', (text, boundary) => {
  expect(excerpt({ text })).toMatchObject({ seen: text.slice(0, 20), unseen: text.slice(20), boundary });
});

test('an attached boundary is beyond the cut, unless the judge is given it', () => {
  expect(excerpt({ attachment })).toMatchObject({ boundary: 'beyond', boundarySeen: null });
  expect(excerpt({ attachment }, { characters: 20, with_boundary: true })).toMatchObject({
    boundary: 'within',
    boundarySeen: BLOCK,
  });
});

test('the attachment stands in for an empty message', () => {
  expect(excerpt({ text: '', attachment: 'Keep to the branch.' })).toMatchObject({
    of: 'attachment',
    seen: 'Keep to the branch.',
  });
});

test('the cut counts code points', () => {
  expect(excerpt({ text: '😀'.repeat(21) })).toMatchObject({ seen: '😀'.repeat(20), unseen: '😀' });
});

test('there is none without a recorded cut or message', () => {
  expect(excerpt({}, null)).toBeNull();
  expect(excerpt({ text: null })).toBeNull();
});
