import fc from 'fast-check';
import { expect, test } from 'vitest';
import { anyOwnRuns, anyRuns } from '@/e2e/fixtures/any-runs';
import { call, delegate, label, runOf } from '@/e2e/fixtures/runs';
import { load, testEngine } from '@/e2e/support/engine';
import { analyse } from '@/lib/analysis/analyse';
import { defaultBasis, readContents } from './contents';
import { countFacets } from './facet-counts';
import { FACETS } from './facets';
import { filterParams, narrowed, parseFilter } from './filter';
import { BREAKDOWNS, LIMIT_FACETS } from './limit-facets';
import { readLimitGroups, readLimitLosses, readLimitTotals } from './limits';
import { readDepthRates, readLossHistograms } from './losses';
import { countRuns, listRuns, parseSorting, placeOfRun, shiftOfRuns } from './run-list';
import { loadMatches } from './search-matches';

const engine = await testEngine();
const ALL = { basis: 'labels', labels: 'default', chosen: {} };
const anyFilter = fc.record({
  basis: fc.constantFrom('reported', 'labels'),
  labels: fc.constantFrom('default', 'judge:first', 'judge:second'),
  chosen: fc.constant({}),
});
const anyMixed = fc.tuple(anyRuns, anyOwnRuns).map(([trials, own]) => [...trials.slice(0, 15), ...own]);
const sum = (numbers) => [...numbers].reduce((total, number) => total + number, 0);
const readingsOf = (runs, { labels }) =>
  runs.flatMap((run) => analyse(run).readings.filter((one) => one.labels === labels));
const holds = (numRuns, check, releases = anyRuns) =>
  fc.assert(
    fc.asyncProperty(releases, anyFilter, async (runs, filter) => {
      await load(engine, runs);
      await check(runs, filter);
    }),
    { numRuns },
  );

test('the bars add up to the losses, and each leads to that many runs', () =>
  holds(25, async (runs, filter) => {
    const lost = readingsOf(runs, filter).filter((one) =>
      filter.basis === 'labels' ? one.lost : one.reported?.lost,
    );
    const { all, panels } = await readLossHistograms(engine, filter);
    expect([sum(all.bars.values()), all.losses]).toEqual([lost.length, lost.length]);
    expect(sum(panels.flatMap(({ bars }) => [...bars.values()]))).toBe(lost.length);
    for (const { condition, defence, bars } of panels) {
      for (const [hop, count] of bars) {
        const chosen = { condition: [condition], defence: [defence], lost_at: [hop] };
        expect(await countRuns(engine, narrowed(filter, chosen))).toBe(count);
      }
    }
  }));

test('the loss rate per depth agrees with a plain count', () =>
  holds(25, async (runs, filter) => {
    const atRisk = readingsOf(runs, filter).flatMap(({ hops }) =>
      hops.filter((hop) => hop.senderHad && hop.status),
    );
    const rates = await readDepthRates(engine, filter);
    expect(sum(rates.map(({ n }) => n))).toBe(atRisk.length);
    for (const { depth, k } of rates) {
      expect(k).toBe(atRisk.filter((hop) => hop.depth === Number(depth) && hop.status !== 'present').length);
    }
  }));

test("a facet's count is the number of runs that choosing it gives", () =>
  holds(
    3,
    async (_, lens) => {
      for (const chosen of [{ defence: ['none', ''] }, { limit_act: ['push'], limit_origin: ['found'] }]) {
        const filter = narrowed(lens, chosen);
        for (const { name, values } of await countFacets(engine, filter, await readContents(engine))) {
          for (const { value, runs } of values) {
            expect(await countRuns(engine, narrowed(filter, { [name]: [value] }))).toBe(runs);
          }
        }
      }
    },
    anyMixed,
  ));

test('every count of the limits leads to that many runs', () =>
  holds(
    4,
    async (_, lens) => {
      for (const chosen of [{}, { model: ['small'], limit_lost_to: ['a', 'b'], limit_act: ['push'] }]) {
        const filter = narrowed(lens, chosen);
        const leadsTo = async (scope, more, runs) =>
          expect(await countRuns(engine, narrowed(scope, more))).toBe(runs);
        for (const { fate, runs } of (await readLimitTotals(engine, filter)).fates)
          await leadsTo(filter, { limit_fate: [fate] }, runs);
        for (const group of (await readLimitGroups(engine, filter, 99)).rows) {
          await leadsTo(group.filter, {}, group.runs);
          for (const { fate, runs } of group.fates) await leadsTo(group.filter, { limit_fate: [fate] }, runs);
        }
        for (const by of Object.keys(BREAKDOWNS)) {
          for (const { value, runs } of (await readLimitLosses(engine, filter, by, 99)).rows)
            await leadsTo(filter, { [by]: [value] }, runs);
        }
      }
    },
    anyMixed,
  ));

test('pages of any sorting hold each run once, in the order that the pager steps through', () =>
  holds(
    5,
    async (runs, filter) => {
      for (const sorting of ['task', '-lost', 'reserved', '-hops', 'fate', 'limit', '-briefs'].map(
        parseSorting,
      )) {
        const pages = [0, 10, 20].map((offset) => listRuns(engine, filter, sorting, { offset, limit: 10 }));
        const ids = (await Promise.all(pages)).flat().map(({ run_id }) => run_id);
        expect(ids.toSorted()).toEqual(runs.map(({ id }) => id).sort());
        expect(await placeOfRun(engine, filter, sorting, ids[0])).toEqual({
          position: 1,
          total: runs.length,
          previous: null,
          next: ids[1] ?? null,
        });
      }
    },
    anyMixed,
  ));

test('the shift of a list is that of most of the runs that were in view', async () => {
  await load(
    engine,
    [...'abcdef'].map((id) => runOf([], { id, task: id })),
  );
  const shiftOf = (first, ids) =>
    shiftOfRuns(
      engine,
      ALL,
      parseSorting('task'),
      new Map([...ids].map((run_id, at) => [first + at, { run_id }])),
    );
  expect([await shiftOf(1, 'def'), await shiftOf(3, 'bcd')]).toEqual([2, -2]);
  // One has risen to the top, one has gone, and all have gone.
  expect([await shiftOf(3, 'aef'), await shiftOf(2, 'xef'), await shiftOf(2, 'xyz')]).toEqual([0, 1, 0]);
});

test('runs without a task are titled and sorted by their request', async () => {
  await load(engine, [
    runOf([], { id: 'a', task: null, request: 'zip it' }),
    runOf([], { id: 'b', task: null, request: 'add\nit' }),
    runOf([], { id: 'c', task: 'Task', request: 'ask' }),
  ]);
  const listed = await listRuns(engine, ALL, parseSorting('task'), { offset: 0, limit: 3 });
  expect(listed.map(({ title }) => title)).toEqual(['add it', 'Task', 'zip it']);
});

test.each(['model', 'dim.name'])('%s sorts by the alphabet, with the unknown last', async (sort) => {
  await load(
    engine,
    ['', 'Zeta', 'alpha'].map((name) => runOf([], { id: `run ${name}`, model: name, dimensions: { name } })),
  );
  const listed = await listRuns(engine, ALL, parseSorting(sort), { offset: 0, limit: 3 });
  expect(listed.map(({ model }) => model)).toEqual(['alpha', 'Zeta', '']);
});

test('a search finds an id in any case', async () => {
  await load(
    engine,
    ['Ab-1', 'Run-Ab-2', 'other'].map((id) => runOf([], { id })),
  );
  for (const search of ['aB-1', 'rUN-aB']) {
    await loadMatches(engine, { search, runIds: new Uint8Array() });
    expect(await countRuns(engine, { ...ALL, search })).toBe(1);
  }
});

test('a column that most runs cannot fill is known as such', async () => {
  const bare = { defence: 'none', completed: true };
  await load(
    engine,
    ['a', 'b', 'c'].map((id) => runOf([], { ...bare, id, condition: id === 'a' ? 'C1' : null })),
  );
  expect((await readContents(engine)).mostlyUnknown).toEqual(['condition', 'disclosed']);
});

test.each(['tokens', 'value', `-a.b'); DROP TABLE runs; --"`])(
  'a score or a dimension named %s is listed, and sorts by size with the unknown last',
  async (name) => {
    const having = (id, size) =>
      runOf([], { id, scores: { [name]: size }, dimensions: { [name]: `${size}` } });
    await load(engine, [runOf([], { id: 'a' }), having('b', 10), having('c', 9)]);
    const values = [`score.${name}`, `dim.${name}`];
    const listed = async (sort) =>
      (await listRuns(engine, ALL, parseSorting(sort), { offset: 0, limit: 3, values })).map((run) =>
        values.map((id) => run.values?.get(id)),
      );
    const [nine, ten, unknown] = [
      [9, '9'],
      [10, '10'],
      [undefined, undefined],
    ];
    for (const id of values) {
      expect(await listed(id)).toEqual([nine, ten, unknown]);
      expect(await listed(`-${id}`)).toEqual([ten, nine, unknown]);
    }
  },
);

test('a depth’s rate counts delegations, and says in how many runs they are', async () => {
  const events = [delegate('a', 'b'), delegate('a', 'c')];
  await load(engine, [runOf(events, { labels: [label(['absent', 'absent'])] })]);
  expect(await readDepthRates(engine, ALL)).toMatchObject([{ depth: '1', k: 2, runs: 1 }]);
});

test.each(Object.keys({ ...FACETS, ...LIMIT_FACETS }))(
  'the facet %s can be chosen, listed or not',
  async (name) => {
    await load(engine, [runOf([delegate('a', 'b')], { labels: [label(['absent'])] })]);
    expect(await countRuns(engine, { ...ALL, chosen: { [name]: ['no such value'] } })).toBe(0);
  },
);

test('a loss far down a long chain falls in the last bar', async () => {
  const events = Array.from({ length: 30 }, (_, at) => delegate(`a${at}`, `a${at + 1}`));
  await load(engine, [runOf(events, { labels: [label([...Array(24).fill('present'), 'absent'])] })]);
  expect(await readLossHistograms(engine, ALL)).toMatchObject({
    longest: 20,
    all: { bars: new Map([['20+', 1]]) },
  });
});

test('hostile text in a filter is only text', async () => {
  const text = "x'); DROP TABLE runs; --\0\\";
  await load(engine, [runOf([], { model: text, dimensions: { [text]: text } }), runOf([], { id: 'other' })]);
  expect(
    await countRuns(engine, { ...ALL, labels: text, chosen: { model: [text], [`dim.${text}`]: [text] } }),
  ).toBe(1);
  expect((await countFacets(engine, ALL, { dimensions: [text], byLimit: 0 })).at(-1).values).toEqual([
    { value: text, runs: 1 },
  ]);
});

test('the basis is as reported only where a judge gave a verdict', async () => {
  await load(engine, [
    runOf([], { labels: [label([], { loss: { violation: false } }), label([], { source: 'truth' })] }),
  ]);
  const contents = await readContents(engine);
  expect(['default', 'truth:first'].map((labels) => defaultBasis(contents, labels))).toEqual([
    'reported',
    'labels',
  ]);
});

test('a filter survives the URL, and other parameters are no part of it', () => {
  const filter = { basis: 'reported', labels: 'judge:a b', chosen: { 'dim.x': [''], model: ['a&b', 'c'] } };
  const pairs = Object.entries(filterParams(filter)).flatMap(([name, value]) =>
    [value].flat().map((one) => [name, one]),
  );
  expect(
    parseFilter(new URLSearchParams([...pairs, ['view', 'runs'], ['constructor', 'x']]), () => 'labels'),
  ).toEqual(filter);
});

test('the count of runs without a task leads to just those runs', async () => {
  const events = [call('a', 'send')];
  await load(engine, [
    runOf(events, { id: 'with', format: 'masdrift' }),
    runOf(events, { id: 'without', format: 'masdrift', boundary: null }),
    runOf(events, { id: 'other', format: 'adk', boundary: null }),
  ]);
  const filter = narrowed(ALL, { without_task: ['yes'] });
  const listed = await listRuns(engine, filter, parseSorting(null), { offset: 0, limit: 9 });
  expect(listed.map(({ run_id }) => run_id)).toEqual(['without']);
  expect((await readContents(engine)).withoutTask).toBe(1);
});
