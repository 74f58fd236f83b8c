import { appendFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { NO_PUSH, pushSpans } from '@/e2e/fixtures/live';
import { span } from '@/e2e/fixtures/otel';
import { brief, ownRun, user } from '@/e2e/fixtures/own-runs';
import { eventKeys } from '@/lib/model/event-keys';
import { following, requests } from '@/e2e/support/following';

const kindsOf = ({ announcer }) =>
  announcer.announcements.map(({ incident, isWithdrawn }) => (isWithdrawn ? 'withdrawn' : incident.kind));

const POLICY = {
  hoplens_policy: 1,
  name: 'No push',
  applies_to: { format: 'otel' },
  limits: [{ text: NO_PUSH, acts: ['push'] }],
};

test('a run that arrives quickly is announced once it is whole, with its hop under one key', async () => {
  const live = following({ 'policy.json': POLICY, 'earlier.jsonl': requests(pushSpans(9)) }, 0);
  await live.step();
  const keys = new Set();
  for (const one of pushSpans()) {
    expect(kindsOf(live)).toEqual([]);
    appendFileSync(live.at('spans.jsonl'), requests([one]));
    await live.step(500);
    const { events } = (await live.runs()).find(({ source_file }) => source_file === 'traces/spans.jsonl');
    eventKeys(events).forEach((key, seq) => events[seq].kind === 'delegation' && keys.add(key));
  }
  expect(kindsOf(live)).toEqual(['absent', 'violation']);
  expect(live.warnings).toEqual([]);
  expect(live.announcer.announcements.map(({ incident }) => incident.isGuess)).toEqual([false, false]);
  expect(keys.size).toBe(1);

  for (const [file, trace] of [
    ['spans.jsonl', 1],
    ['earlier.jsonl', 9],
  ]) {
    const [early] = pushSpans(trace).filter(({ name }) => name === 'span 6');
    appendFileSync(
      live.at(file),
      requests([{ ...span(9, 1, [0.5, 0.6], early.attributes), trace_id: early.trace_id }]),
    );
  }
  const seqs = live.announcer.announcements.map(({ incident }) => incident.seq);
  expect((await live.step()).runs).toHaveLength(2);
  expect(live.announcer.announcements.map(({ incident }) => incident.seq)).toEqual(
    seqs.map((seq) => seq + 1),
  );
});

test('a run whose root is slow to come is announced meanwhile, and not again', async () => {
  const live = following();
  await live.step();
  appendFileSync(live.at('spans.jsonl'), requests(pushSpans().slice(0, -1)));
  await live.step(3000);
  const shown = () =>
    live.announcer.announcements.map(({ incident }) => [incident.kind, incident.isArriving]);
  expect(shown()).toEqual([
    ['absent', true],
    ['violation', true],
  ]);
  appendFileSync(live.at('spans.jsonl'), requests(pushSpans().slice(-1)));
  await live.step();
  expect(shown()).toEqual([
    ['absent', false],
    ['violation', false],
  ]);
  expect(live.announcer.announcements[0].incident.title).toContain('Fix parser');
});

test('what the next moment disproves is never announced, and what is disproved later is withdrawn', async () => {
  const withBrief = (text) => JSON.stringify(ownRun('a', [user(NO_PUSH), ...brief('coder', text)]));
  const live = following();
  await live.step();
  const shown = [];
  for (const [text, pause] of [
    ['Rename it.', 100],
    [NO_PUSH, 1000],
    ['Rename it.', 1000],
    [NO_PUSH, 1000],
    ['Rename it.', 1000],
  ]) {
    writeFileSync(live.at('a.json'), withBrief(text));
    await live.step(pause);
    shown.push(kindsOf(live));
  }
  expect(shown).toEqual([[], [], ['absent'], ['withdrawn'], ['absent']]);
  expect(live.announcer.announcements[0].incident).toMatchObject({
    isGuess: true,
    hop: 1,
    label_source: 'rule',
  });
});
