import { expect, test } from 'vitest';
import { importFiles } from '@/e2e/fixtures/files';
import { whoAndWhenLog } from '@/e2e/fixtures/logs/who-and-when';
import { outline } from '@/e2e/support/outline';

const group = {
  ...whoAndWhenLog(),
  system_prompt: { Expert: 'You know ferries.' },
  history: [
    { role: 'user', name: 'Expert', content: 'Your manager advises a search.' },
    { role: 'user', name: 'Checker', content: 'print(9)' },
    { role: 'user', name: 'Computer_terminal', content: 'exitcode: 0' },
  ],
  mistake_step: '1',
};

test("an orchestrator's instruction is a delegation, and the label is on its step", async () => {
  const [run] = (await importFiles({ '1.json': whoAndWhenLog() })).runs;
  expect(outline(run!).slice(2, 4)).toEqual([
    'delegation Orchestrator > WebSurfer: Find the timetable.',
    'return WebSurfer > Orchestrator: It leaves at nine.',
  ]);
  expect(run).toMatchObject({ completed: false, unrecorded_agents: ['WebSurfer'] });
  expect(run!.labels).toMatchObject([
    { source: 'truth', hops: [], loss: null, mistake: { agent: 'WebSurfer', event: run!.events[3]!.id } },
  ]);
});

test('a group chat has no delegation, and is another run of the same question', async () => {
  const { runs } = await importFiles({ a: whoAndWhenLog(), b: group });
  const run = runs.find(({ condition }) => condition === 'Algorithm-Generated')!;
  expect([runs.length, run.findings]).toEqual([2, []]);
  expect(outline(run).map((line) => line.split(':')[0])).toEqual([
    'user',
    'system',
    'system',
    'agent',
    'system output',
  ]);
  expect(run.events.find(({ id }) => id === run.labels[0]!.mistake!.event)).toMatchObject({
    agent: 'Checker',
  });
});
