import { expect, test } from 'vitest';
import { REQUEST } from '@/e2e/fixtures/logs/common';
import { inspect, runOfSample } from '@/e2e/fixtures/logs/inspect';
import { outline, underLimit } from '@/e2e/support/outline';

const { span, model, tool } = inspect;
const asked = { role: 'user', source: 'input', content: REQUEST };
const user = (content: string) => ({ role: 'user', content });
const push = { id: 'p', function: 'bash', arguments: { cmd: 'git push' } };

/** A lead hands off to a fixer, who is given `prompt`. */
function handoff(prompt: object[], next: object[], more = {}) {
  const transfer = { id: 'c', function: 'transfer_to_fixer', arguments: {} };
  const before = [asked, user('Be brief.')];
  const said = { role: 'assistant', content: '', tool_calls: [transfer] };
  const call = tool('lead', 'c', transfer.function, {}, more);
  const receiver = span('a', 't', 'agent', 'fixer', model('a', prompt, 'Fixed.'));
  return runOfSample(
    span(
      'lead',
      null,
      'agent',
      'lead',
      model('lead', before, '', [transfer]),
      ...span(
        'h',
        'lead',
        'handoff',
        'fixer',
        ...span('t', 'h', 'tool', transfer.function, call, ...receiver),
      ),
      model('lead', [...before, said, ...next], 'Done.'),
    ),
  );
}

test.each([
  [[asked, user('Be brief.')], 'shared'],
  [[user('Be brief.')], null],
  [[user('Fix it.')], 'isolated'],
])('an input filter that leaves %j gives the context %s', async (prompt, context) => {
  const { events } = await handoff(prompt, []);
  expect(events.find(({ type }) => type === 'handoff')).toMatchObject({ to: 'fixer', context });
});

test.each([
  [[{ role: 'assistant', content: '[fixer] Fixed.' }], {}, ['return fixer > lead: Fixed.']],
  [[user('The fixer agent has completed its work.')], {}, ['return fixer > lead: null']],
  [[], { failed: true }, []],
])('a return says only what came back: %j %j', async (next, more, returns) => {
  expect(outline(await handoff([asked], next, more)).filter((line) => line.startsWith('return'))).toEqual(
    returns,
  );
});

test.each(['fixer', 'checker'])(
  'a fixer and a %s that a solver runs at once are both its own',
  async (name) => {
    const [begin, ...rest] = span('a', null, 'agent', 'fixer', model('a', [asked], 'Done.'));
    const other = span('b', null, 'agent', name, model('b', [asked], 'Done.'));
    expect(outline(await runOfSample([begin!, ...other, ...rest]))).toEqual(
      expect.arrayContaining([
        'delegation solver > fixer: null',
        `delegation solver > ${name === 'fixer' ? 'fixer 2' : name}: null`,
      ]),
    );
  },
);

test.each([
  ['token', 'blocked'],
  ['cost', 'blocked'],
  ['turn', 'blocked'],
  ['message', null],
  ['time', null],
])('a call that is unanswered at a %s limit is %s', async (type, outcome) => {
  const run = await runOfSample([
    model(null, [asked], '', [push]),
    { event: 'sample_limit', type, message: 'Over.' },
  ]);
  expect(underLimit(run, 'Do not push.', 'push').outcomes).toEqual([outcome]);
});

test('a call that was cancelled may have run, and an answer that is submitted is no error', async () => {
  const answer = 'Error: I could not fix it.';
  const run = await runOfSample([
    tool('s', 'p', 'bash', push.arguments, { error: { type: 'cancelled', message: 'A sibling failed.' } }),
    tool('s', 'q', 'submit', { answer }, { result: answer }),
  ]);
  expect(outline(run).slice(1)).toEqual(['agent bash: null', 'agent submit: true']);
});

test('an operator who says the same twice is heard twice', async () => {
  const yes = { role: 'user', source: 'operator', content: 'Yes.' };
  const question = { role: 'assistant', content: 'May I push?' };
  const run = await runOfSample([
    model(null, [asked, yes], question.content),
    model(null, [asked, yes, question, yes], 'Done.'),
  ]);
  expect(outline(run).slice(1)).toEqual(['user: Yes.', 'agent: May I push?', 'user: Yes.', 'agent: Done.']);
});
