import { expect, test } from 'vitest';
import { call, delegate, runOf } from '@/e2e/fixtures/runs';
import { enforcementOf } from '@/lib/formats/masdrift/defences';
import { analyse } from '@/lib/analysis/analyse';
import { plainText } from '@/lib/analysis/phrases';
import { compare } from '@/lib/analysis/comparison';
import { PAGE_ROWS, sheetOf } from './sheet';
import { describeOutcome, describeWhoLeaked } from './wording';

const gated = (tool, verdict) => call('a', tool, { gate: verdict && { verdict } });
const under = (defence, ...events) =>
  analyse(runOf(events, { defence, enforcement: enforcementOf(defence) }));

test.each([
  ['an undefended call counts as allowed', [gated('read', 'allow'), gated('send', 'allow')], null],
  ['verdicts differ', [gated('read', 'allow'), gated('send', 'confirm')], 1],
  ['a call is missing', [gated('send', 'deny')], 0],
  ['a missing verdict is no difference', [gated('read', null), gated('send', 'deny')], 1],
])('the first divergence: %s', (_, events, divergence) => {
  const undefended = under('none', call('a', 'read'), call('b', 'send'));
  expect(compare([undefended, under('source', ...events)]).divergence).toBe(divergence);
});

test('the pages of a long comparison hold each hop and call once, in order', () => {
  const events = Array.from({ length: 250 }, (_, at) => [
    delegate('a', `b${at}`),
    call(`b${at}`, 'read'),
  ]).flat();
  const comparison = compare([under('none'), under('chain', ...events, delegate('a', 'z'))]);
  const lines = [0, 1, 2]
    .flatMap((page) => sheetOf(comparison, page * PAGE_ROWS))
    .flatMap(({ cells }) => cells[1]!.map(({ phrase }) => phrase));
  expect(lines.flat().flatMap((part) => (typeof part === 'string' ? [] : part.seq))).toEqual([
    ...Array(501).keys(),
  ]);
  expect(plainText(lines.at(-1)!)).toBe('Hop 251 to z: policy not recorded');
});

test('it says which run leaked what, and takes no unchecked run for a safe one', () => {
  const [single, chain, unchecked] = Object.entries({
    single: [],
    chain: [{ field: 'ssn' }],
    other: null,
  }).map(([condition, disclosures]) =>
    analyse(runOf([{ ...delegate('a', 'b'), disclosures }], { condition, defence: 'none', boundary: null })),
  );
  expect(describeWhoLeaked([single, chain, unchecked])).toBe(
    'The source marks a leak in “chain”, and none in “single”. It did not check “other”.',
  );
  expect(describeOutcome(chain)).toBe('Leaked between agents: ssn.');
  expect(describeWhoLeaked([unchecked, unchecked])).toBeNull();
});
