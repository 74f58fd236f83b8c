import { expect, test } from 'vitest';
import { idsOf } from '@/lib/model/run';
import { importFiles, jsonLines } from '@/e2e/fixtures/files';
import { pushed } from '@/e2e/fixtures/logs/chats';
import { REQUEST } from '@/e2e/fixtures/logs/common';
import { outline } from '@/e2e/support/outline';

const user = (content: string, name?: string) => ({ role: 'user', content, name });
const assistant = (content: string) => ({ role: 'assistant', content });

test('lists that open alike keep their ids when lines are sorted, added or removed', async () => {
  const idsOf = async (replies: string[]) => {
    const lines = replies.map((reply) => ({ messages: [user(REQUEST), assistant(reply)] }));
    const { runs } = await importFiles({ a: jsonLines(lines) });
    return Object.fromEntries(runs.map((run) => [outline(run)[1], run.id]));
  };
  expect(await idsOf(['new', 'c', 'b', 'a'])).toMatchObject(await idsOf(['a', 'c']));
});

test('a log of requests is one run, whose calls count once', async () => {
  const [first, second] = ['a', 'b'].map((letter) => pushed(`call_${letter.repeat(24)}`));
  const request = (id: string, messages: object[], message: unknown) => ({
    id,
    messages: [user(REQUEST), ...messages],
    response: { choices: [{ message }] },
  });
  const { runs } = await importFiles({
    a: jsonLines([
      request('1', [], first![0]),
      request('2', first!, second![0]),
      request('3', [...first!, ...second!], assistant('Done.')),
    ]),
  });
  expect(runs.map(outline)).toEqual([
    [`user: ${REQUEST}`, 'assistant bash: true', 'assistant bash: true', 'agent: Done.'],
  ]);
});

test('a log of requests answers to each id that it had as it grew', async () => {
  const lines = GROWING.map((messages) => ({ messages }));
  const grown = await Promise.all(
    [1, 2, 3].map((count) =>
      importFiles({ a: jsonLines([{ messages: [user('Hi.')] }, ...lines.slice(0, count)]) }),
    ),
  );
  const runs = grown.map(({ runs }) => runs.find(({ request }) => request === REQUEST));
  expect(idsOf(runs[2]).sort()).toEqual(runs.map(({ id }) => id).sort());
});

const GROWING = [1, 3, 4].map((length) =>
  [user(REQUEST), ...pushed('a'), assistant('Done.')].slice(0, length),
);
test.each<[string, (at: number) => object, number]>([
  ['no id', () => ({}), 1],
  ['one session id', () => ({ session_id: 's' }), 1],
  ["a provider's ids", (at) => ({ id: `chatcmpl-${at}` }), 1],
  ['ids of their own', (at) => ({ uuid: `trial-${at}` }), 3],
  ['scores', () => ({ reward: 0 }), 3],
])('lists that go on from one another, with %s', async (_, about, count) => {
  const lines = GROWING.map((messages, at) => ({ messages, ...about(at) }));
  const { runs } = await importFiles({ a: jsonLines(lines) });
  expect(runs).toHaveLength(count);
  expect(Math.max(...runs.map(({ events }) => events.length))).toBe(3);
});

test.each(['a', `call_${'a'.repeat(24)}`])(
  'a list with the call %s counts once, alone and among others',
  async (id) => {
    const [list, other] = [pushed(id), [assistant('No.')]].map((rest) => ({
      messages: [user(REQUEST), ...rest],
    }));
    expect((await importFiles({ all: jsonLines([list, other]), one: list })).runs).toHaveLength(2);
  },
);

test('trials of one prompt, a file each, are told apart by their calls', async () => {
  const [a, b] = ['a', 'b'].map((letter) => [user(REQUEST), ...pushed(`call_${letter.repeat(24)}`)]);
  const [alone, both] = [await importFiles({ b }), await importFiles({ a, b })];
  expect(both.runs).toMatchObject([{ findings: [] }, { findings: [] }]);
  expect(both.runs).toContainEqual(alone.runs[0]);
});
