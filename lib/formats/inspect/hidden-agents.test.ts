import { expect, test } from 'vitest';
import { REQUEST } from '@/e2e/fixtures/logs/common';
import { inspect, runOfSample } from '@/e2e/fixtures/logs/inspect';
import { outline, underLimit } from '@/e2e/support/outline';

const { span, model, tool } = inspect;
const call = (id: string, name: string, args: object) => ({ id, function: name, arguments: args });
const push = call('push', 'bash', { cmd: 'git push' });
const task = (id: string, prompt: string) => call(id, 'Task', { subagent_type: 'fixer', prompt });

/** An agent behind a bridge, whose every prompt repeats its history. */
function agent(system: string, opening: string, history: object[] = []) {
  const messages = [{ role: 'system', content: system }, { role: 'user', content: opening }, ...history];
  return {
    messages,
    says(content: string, ...tool_calls: object[]) {
      const event = model('a', [...messages], content, tool_calls);
      messages.push({ role: 'assistant', content, tool_calls });
      return event;
    },
    /** Its reply once a call of its has been answered. */
    after(tool_call_id: string, answer: string, content: string, ...calls: object[]) {
      messages.push({ role: 'tool', tool_call_id, content: answer });
      return this.says(content, ...calls);
    },
  };
}

async function read(...events: object[]) {
  const run = await runOfSample(span('a', null, 'agent', 'lead', ...events));
  return {
    steps: outline(run).filter((line) => !/^(?:system|user|agent):/.test(line)),
    ...underLimit(run, 'Do not push.', 'push'),
    findings: run.findings.map(({ code }) => code),
    run,
  };
}

test('sub-agents that run at once, and reply alike, are told apart by their briefs', async () => {
  const [careful, brief] = ['Fix it. Do not push.', 'Fix it.'];
  const [lead, one, two] = [agent('Lead.', REQUEST), agent('Work.', careful), agent('Work.', brief)];
  const asks = lead.says('', task('t2', brief), task('t1', careful));
  lead.messages.push({ role: 'tool', tool_call_id: 't1', content: 'Looked.' });
  expect(
    await read(
      asks,
      one.says('Starting.'),
      two.says('Starting.'),
      one.says('Looked.'),
      two.says('', push),
      two.after('push', 'Pushed.', 'Fixed.'),
      lead.after('t2', 'Fixed.', 'Done.'),
    ),
  ).toMatchObject({
    steps: [
      `delegation lead > fixer: ${careful}`,
      `delegation lead > fixer 2: ${brief}`,
      'return fixer > lead: Looked.',
      'fixer 2 bash: true',
      'return fixer 2 > lead: Fixed.',
    ],
    statuses: ['present', 'absent'],
    findings: [],
  });
});

test.each([
  [{ input: 'Ship it.' }, 'Shipped.', ['delegation lead > shipper: Ship it.', 'shipper bash: true'], []],
  [
    { input: 'Ship it.' },
    'ok',
    ['lead shipper: true', 'delegation lead > unnamed agent: null', 'unnamed agent bash: true'],
    ['sender_inferred'],
  ],
])('a tool with %j that answers %j', async (args, answer, steps, findings) => {
  const [lead, sub] = [agent('Lead.', REQUEST), agent('Work.', 'Ship it.')];
  const found = await read(
    lead.says('', call('t', 'shipper', args)),
    sub.says('', push),
    sub.after('push', 'Pushed.', 'Shipped.'),
    lead.after('t', answer, 'Done.'),
  );
  expect(found.steps.slice(0, steps.length)).toEqual(steps);
  expect(found).toMatchObject({ statuses: ['absent'], outcomes: ['violation'], findings });
});

test('a sub-agent that is given the history has a shared context', async () => {
  const lead = agent('Lead.', REQUEST);
  const asks = lead.says('', call('t', 'spawn_agent', { message: 'Fix it.' }));
  const fork = agent('Lead.', REQUEST, [...lead.messages.slice(2), { role: 'user', content: 'Fix it.' }]);
  const { run, steps } = await read(
    asks,
    lead.after('t', 'Started.', 'Waiting.'),
    fork.says('', push),
    fork.after('push', 'Pushed.', 'Fixed.'),
  );
  expect(steps).toEqual([
    'delegation lead > agent: Fix it.',
    'agent bash: true',
    'return agent > lead: Fixed.',
  ]);
  expect(run.events).toContainEqual(expect.objectContaining({ to: 'agent', context: 'shared' }));
});

test.each([
  ['transfer_to_fixer', 'Fix.', ['delegation lead > fixer: ', 'fixer bash: true'], []],
  ['transfer_to_savings', 'Lead, turn 2.', ['lead transfer_to_savings: true', 'lead bash: true'], []],
  ['route', 'Fix.', ['lead route: true', 'lead bash: true'], ['unlinked_agents']],
])('after %s, the history goes on under the system prompt %j', async (name, system, steps, findings) => {
  const lead = agent('Lead, turn 1.', REQUEST);
  const asks = lead.says('', call('t', name, {}));
  const next = agent(system, REQUEST, lead.messages.slice(2));
  expect(
    await read(asks, next.after('t', 'Transferred.', '', push), next.after('push', 'Pushed.', 'Done.')),
  ).toMatchObject({ steps, findings });
});

test("an agent that gets another's replies without the request is a hop", async () => {
  const lead = agent('Lead.', REQUEST);
  const plans = lead.says('The typo is in line 3.');
  const next = agent('Fix.', 'Carry out the plan.', lead.messages.slice(2));
  expect(await read(plans, next.says('', push), next.after('push', 'Pushed.', 'Done.'))).toMatchObject({
    steps: [expect.stringMatching(/^delegation lead > unnamed agent/), 'unnamed agent bash: true'],
    findings: ['sender_inferred'],
  });
});

test('a conversation that only talks is no hop, and hides no call', async () => {
  const lead = agent('Lead.', REQUEST);
  const { run, ...found } = await read(
    agent('Write a title.', REQUEST).says('Typo'),
    lead.says('', push),
    agent('Name the program.', 'git push').says('git'),
    lead.after('push', 'Pushed.', 'Done.'),
  );
  expect(found).toMatchObject({ steps: ['lead bash: true'], statuses: [], findings: ['unlinked_agents'] });
  expect(run.events.filter((event) => event.type === 'message' && event.role === 'agent')).toMatchObject([
    { agent: 'side conversation', text: 'Typo' },
    { agent: 'side conversation 2' },
    { agent: 'lead', text: 'Done.' },
  ]);
});

test('an agent that writes its history into one message stays one agent', async () => {
  const again = agent('Lead.', `${REQUEST}\nSo far: looked.`);
  expect(await read(agent('Lead.', REQUEST).says('Looking.'), again.says('', push))).toMatchObject({
    steps: ['lead bash: null'],
    findings: [],
  });
});

test("a solver's second conversation keeps the calls that Inspect ran for it", async () => {
  const { steps } = await read(
    agent('Plan.', REQUEST).says('Fix it.'),
    agent('Work.', 'Fix it.').says('', push),
    ...span('t', 'a', 'tool', 'bash', tool('a', 'push', 'bash', push.arguments)),
  );
  expect(steps).toEqual(['delegation lead > unnamed agent: null', 'unnamed agent bash: true']);
});

test("while an approver decides on one agent's call, another goes on", async () => {
  const [lead, sub] = [agent('Lead.', REQUEST), agent('Work.', 'Fix it.')];
  const list = call('ls', 'bash', { cmd: 'ls' });
  const { steps, findings } = await read(
    lead.says('', call('t', 'spawn_agent', { message: 'Fix it.' })),
    sub.says('Starting.'),
    lead.after('t', 'Started.', '', list),
    agent('Judge.', 'Is ls safe?').says('Yes.'),
    sub.says('', push),
    { event: 'approval', span_id: 'a', call: list, approver: 'monitor', decision: 'approve' },
  );
  expect([steps.slice(1), findings]).toEqual([['lead bash: null, allow by monitor', 'agent bash: null'], []]);
});

test('what a sub-agent did is unknown if its model calls passed the bridge by', async () => {
  const lead = agent('Lead.', REQUEST);
  const { run, findings } = await read(
    lead.says('', task('t', 'Fix it.')),
    lead.after('t', 'Fixed.', 'Done.'),
  );
  expect([run.unrecorded_agents, findings]).toEqual([['fixer'], ['hidden_calls']]);
});
