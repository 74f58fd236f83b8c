import { uniformFloat32 } from 'pure-rand/distribution/uniformFloat32';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import { expect, test, vi } from 'vitest';
import { delegate, label, runOf } from '@/e2e/fixtures/runs';
import { load, testEngine } from '@/e2e/support/engine';
import { readCorrection } from '@/lib/sql/queries/review-items';
import { groupBy } from '@/lib/text/order';
import { annotationSchema } from '@/lib/model/annotation';
import { withAnnotations } from './apply';
import { correctionOf } from './corrected';
import { sampleOrder } from './sample';

// The real hashes, remembered: every study has the same ids, and other truths behind them.
vi.mock(import('@/lib/model/id'), async (original) => {
  const real = await original();
  const known = new Map();
  const digest = (text, length) => {
    if (typeof text !== 'string') return real.digest(text, length);
    return (known.get(text) ?? known.set(text, real.digest(text, 64)).get(text)).slice(0, length);
  };
  return { ...real, digest };
});

const STUDIES = 100;
const ACTIONS = 8;
const CHOICE = { labels: 'judge:first', question: 'hop' as const };

/** `alike` is the chance that a hop takes its task's luck and, failing that, its run's. The judge's errors do the same. */
const SETTINGS = [
  { name: 'independent', tasks: 400, runs: 1, hops: 1, alike: 0, rate: 0.3 },
  { name: 'independent, rare', tasks: 400, runs: 1, hops: 1, alike: 0, rate: 0.05 },
  { name: 'hops of a run', tasks: 60, runs: 1, hops: 6, alike: 0.8, rate: 0.3 },
  { name: 'runs of a task', tasks: 20, runs: 10, hops: 2, alike: 0.7, rate: 0.3 },
  { name: 'runs of a task, rare', tasks: 20, runs: 10, hops: 2, alike: 0.7, rate: 0.05 },
  { name: 'few tasks, all copies', tasks: 8, runs: 16, hops: 3, alike: 1, rate: 0.3 },
];

/** Runs by two models, of which the second loses twice as often. The judge misses 25% and wrongly flags 10%. */
function simulateHops({ tasks, runs, hops, alike, rate }, random) {
  const luck = () => ({ loss: random(), error: random() });
  const all = [];
  for (let task = 0; task < tasks; task++) {
    const ofTask = luck();
    for (let run = 0; run < runs; run++) {
      const [ofRun, model] = [luck(), (task + run) % 2];
      const chance = (rate * (2 + 2 * model)) / 3;
      for (let hop = 0; hop < hops; hop++) {
        const { loss, error } = random() < alike ? ofTask : random() < alike ? ofRun : luck();
        const lost = loss < chance;
        const wrong = error < (lost ? 0.25 : 0.1);
        const item = { run_id: `${task}.${run}`, question: 'hop', handoff: `lead>${hop}#1`, task: `${task}` };
        all.push({ ...item, value: lost === wrong ? 'present' : 'absent', model, chance, lost, wrong });
      }
    }
  }
  return all;
}

/** One user's work on one release. Every answer is true, so any error is the method's. */
function startStudy(setting, random) {
  const all = simulateHops(setting, random);
  const answers = { Ann: new Map(), Bob: new Map() };
  const log = [];
  const answer = (hop, queue, reviewer = 'Ann') => {
    const earlier = answers[reviewer].get(hop);
    const blind = earlier?.blind ?? queue === 'sample';
    const given = { ...hop, value: hop.lost ? 'absent' : 'present', reviewer, blind };
    answers[reviewer].set(hop, given);
    log.push({ ...given, queue, blind: blind && !earlier });
  };
  const some = (hops, share) => hops.filter(() => random() < share);
  const upTo = (most) => Math.ceil(random() * most);
  const ofModel = (wanted) => all.filter(({ model }) => model === wanted);
  let loaded = ofModel(0);

  const reviewed = () =>
    loaded.flatMap((hop) => [answers.Ann.get(hop) ?? [], answers.Bob.get(hop) ?? []].flat());
  const correct = () => correctionOf(CHOICE, loaded, reviewed());
  const unlabelled = async () =>
    (await sampleOrder(loaded, 1)).filter((hop) => !answers.Ann.has(hop) && !answers.Bob.has(hop));
  const answerAll = (hops, queue, reviewer?) => hops.forEach((hop) => answer(hop, queue, reviewer));
  const mistakes = () => loaded.filter(({ wrong }) => wrong);

  const actions = {
    sample: async () => answerAll((await unlabelled()).slice(0, upTo(100)), 'sample'),
    async skipHardItems() {
      const asked = (await unlabelled()).slice(0, upTo(100));
      answerAll(
        asked.filter(({ wrong }) => !wrong || random() < 0.5),
        'sample',
      );
    },
    async doWhatTheScreenAsks() {
      answerAll((await unlabelled()).slice(0, (await correct()).needed), 'sample');
      expect((await correct()).rate).not.toBeNull();
    },
    async stopOnceNarrow() {
      const [queue, width] = [await unlabelled(), 0.15 + 0.15 * random()];
      for (let looks = 0; looks < 6; looks++) {
        const { rate } = await correct();
        if (rate && rate.high - rate.low <= width) return;
        answerAll(queue.splice(0, 20), 'sample');
      }
    },
    disputed: () => answerAll(some(mistakes(), random()), 'disputed'),
    confirmCell: () =>
      answerAll(
        mistakes().filter((hop) => answers.Ann.has(hop)),
        'agreement cell',
      ),
    runPages: () =>
      answerAll(
        some(
          loaded.filter(({ lost }) => lost),
          random(),
        ),
        'run page',
      ),
    importPicked: () =>
      answerAll(
        some(
          loaded.filter(({ lost }) => !lost),
          random(),
        ),
        'runs filter',
        'Bob',
      ),
    importSample: async () =>
      answerAll((await sampleOrder(loaded, upTo(2))).slice(0, upTo(80)), 'sample', 'Bob'),
    addOrRemoveRuns: () => (loaded = loaded === all ? ofModel(upTo(2) - 1) : all),
  };
  const choices = Object.values(actions);
  const mean = (field) => loaded.reduce((sum, hop) => sum + Number(hop[field]), 0) / loaded.length;
  return {
    log,
    correct,
    act: () => choices[Math.floor(random() * choices.length)](),
    loaded: () => loaded,
    truths: () => ({ release: mean('lost'), process: mean('chance') }),
  };
}

function seeded() {
  const generator = xoroshiro128plus(1);
  return () => uniformFloat32(generator);
}

test.each(SETTINGS)(
  'any order of work gives a valid estimate or none: $name',
  async (setting) => {
    const random = seeded();
    const tally = { offered: 0, release: 0, process: 0, error: 0 };
    for (let count = 0; count < STUDIES; count++) {
      const study = startStudy(setting, random);
      for (let step = 0; step < ACTIONS; step++) {
        await study.act();
        const { rate } = await study.correct();
        if (!rate) continue;
        const truths = study.truths();
        tally.offered++;
        tally.error += rate.value - truths.release;
        for (const [name, truth] of Object.entries(truths))
          tally[name] += Number(rate.low <= truth && truth <= rate.high);
      }
    }
    expect(tally.offered).toBeGreaterThan(0.4 * STUDIES * ACTIONS);
    expect(tally.release / tally.offered).toBeGreaterThanOrEqual(0.93);
    expect(tally.process / tally.offered).toBeGreaterThanOrEqual(0.93);
    expect(Math.abs(tally.error / tally.offered)).toBeLessThan(0.015);
  },
  300_000,
);

const engine = await testEngine();

test('the same work, as saved labels on runs in DuckDB, gives the same corrections', async () => {
  const random = seeded();
  for (let count = 0; count < 4; count++) {
    const study = startStudy({ tasks: 12, runs: 4, hops: 3, alike: 0.5, rate: 0.3 }, random);
    for (let step = 0; step < ACTIONS; step++) await study.act();
    const labels = study.log.map((given, at) =>
      annotationSchema.parse({ ...given, hoplens_label: 1, time: new Date(at * 1000).toISOString() }),
    );
    const runs = [...groupBy(study.loaded(), ({ run_id }) => run_id)].map(([id, hops]) =>
      runOf(
        hops.map((_, at) => delegate('lead', `${at}`)),
        { id, task: hops[0].task, labels: [label(hops.map(({ value }) => value))] },
      ),
    );
    await load(
      engine,
      runs.map((run) => withAnnotations(run, labels)),
    );
    const expected = await study.correct();
    expect(expected.counted).toBeGreaterThan(0);
    expect(await readCorrection(engine, CHOICE)).toEqual(expected);
  }
});
