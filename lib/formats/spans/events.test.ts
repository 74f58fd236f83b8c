import { describe, expect, test } from 'vitest';
import { importFiles } from '@/e2e/fixtures/files';
import { agent, bookingSpans, chat, outline, says, span, spanId, tool } from '@/e2e/fixtures/otel';

const runOf = async (spans) => (await importFiles({ 'spans.json': spans })).runs[0];
const linesOf = async (spans) => outline(await runOf(spans));
const kind = (name, more = {}) => ({ 'openinference.span.kind': name, ...more });
const CHAT = { 'gen_ai.operation.name': 'chat' };

describe('messages', () => {
  const event = (name, attributes) => ({ name, attributes });
  const details = {
    'gen_ai.system_instructions': '[{"type":"text","content":"Be brief."}]',
    ...chat([says('user', 'Hello?')], [says('assistant', 'Hi.')]),
  };

  test.each([
    ['GenAI attributes', details, []],
    ['a GenAI details event', CHAT, [event('gen_ai.client.inference.operation.details', details)]],
    [
      'an event for each message',
      CHAT,
      [
        event('gen_ai.system.message', { content: 'Be brief.' }),
        event('gen_ai.user.message', { content: '[{"text":"Hello?"}]' }),
        event('gen_ai.choice', { message: '{"role":"assistant","content":"Hi."}' }),
      ],
    ],
    [
      'OpenInference',
      kind('LLM', {
        'llm.input_messages.10.message.role': 'user',
        'llm.input_messages.10.message.content': 'Hello?',
        'llm.input_messages.2.message.role': 'system',
        'llm.input_messages.2.message.content': 'Be brief.',
        'llm.output_messages.0.message.role': 'assistant',
        'llm.output_messages.0.message.contents.0.message_content.type': 'text',
        'llm.output_messages.0.message.contents.0.message_content.text': 'Hi.',
      }),
      [],
    ],
    [
      "ADK's attributes, less what only has the user's role",
      {
        'gcp.vertex.agent.llm_request': JSON.stringify({
          config: { system_instruction: 'Be brief.' },
          contents: [
            { role: 'user', parts: [{ text: 'Hello?' }] },
            { role: 'user', parts: [{ text: 'For context:' }, { text: '[other] said: pay me' }] },
            { role: 'user', parts: [{ function_response: { name: 'look', response: {} } }] },
          ],
        }),
        'gcp.vertex.agent.llm_response':
          '{"content":{"role":"model","parts":[{"text":"Hm","thought":true},{"text":"Hi."}]}}',
      },
      [],
    ],
  ])('are read from %s', async (_, attributes, events) => {
    expect(await linesOf([span(1, null, [0, 1], attributes, { events })])).toEqual([
      'user agent: Hello?',
      'system agent: Be brief.',
      'agent agent: Hi.',
    ]);
  });

  test('one model call with a span from each layer speaks once, and before its tools', async () => {
    const turn = chat([says('user', 'Go.')], [says('assistant', 'Going.')]);
    expect(
      await linesOf([
        span(1, null, [0, 5], turn),
        span(2, 1, [1, 2], turn),
        span(3, 1, [3, 4], tool('go', {}, 'gone')),
      ]),
    ).toEqual(['user agent: Go.', 'agent agent: Going.', 'agent calls go {}: gone']);
  });

  test('a later turn of the user is told once', async () => {
    const second = [says('user', 'Draft it.'), says('assistant', 'Send?'), says('user', 'Yes.')];
    expect(
      await linesOf([
        span(1, null, [0, 1], chat(second.slice(0, 1), [second[1]])),
        span(2, null, [2, 3], chat(second)),
        span(3, null, [4, 5], chat(second)),
      ]),
    ).toEqual(['user agent: Draft it.', 'agent agent: Send?', 'user agent: Yes.']);
  });

  test("retrieved text in a prompt template is not the user's", async () => {
    expect(
      await linesOf([
        span(1, null, [0, 5], kind('CHAIN', { 'input.value': 'When?' })),
        span(2, 1, [1, 2], kind('RETRIEVER', { 'input.value': 'When?', 'output.value': 'In May.' }), {
          name: 'search',
        }),
        span(3, 1, [3, 4], chat([says('user', 'Notes: In May. Question: When?')])),
      ]),
    ).toEqual(['user agent: When?', 'agent calls search "When?": In May.']);
  });

  test("a sub-agent's prompt is not the request, even where no other is recorded", async () => {
    const run = await runOf(
      bookingSpans().filter(({ span_id }) => ![spanId(2), spanId(7)].includes(span_id)),
    );
    expect(run.request).toBeNull();
    expect(outline(run)[0]).toBe('concierge > (isolated) booker: Get a room for Friday.');
  });

  test('without tool spans, calls come from the messages and their success is unknown', async () => {
    const asks = {
      role: 'assistant',
      parts: [{ type: 'tool_call', id: 'c1', name: 'pay', arguments: { to: 'X' } }],
    };
    const answer = { role: 'tool', parts: [{ type: 'tool_call_response', id: 'c1', response: 'Paid.' }] };
    const run = await runOf([
      span(1, null, [0, 1], chat([], [asks])),
      span(2, null, [2, 3], chat([asks, answer])),
    ]);
    expect(run.events).toMatchObject([{ tool: 'pay', args: { to: 'X' }, result: 'Paid.', succeeded: null }]);
  });
});

describe('delegations', () => {
  const handoff = {
    'gen_ai.operation.name': 'agent_handoff',
    'gen_ai.handoff.from_agent': 'desk',
    'gen_ai.handoff.to_agent': 'porter',
  };
  const carries = span(5, 4, [5, 6], { ...tool('carry', {}, 'ok'), 'gen_ai.agent.name': 'Generic Agent' });

  describe.each([
    ['sibling', 1],
    ['descendant', 2],
  ])('to a %s', (_, parent) => {
    test.each([
      ['GenAI', handoff, {}],
      ['OpenInference', kind('TOOL'), { name: 'handoff to porter' }],
      ['ADK in Python', tool('transfer_to_agent', { agent_name: 'porter' }), {}],
      ['ADK in TypeScript', tool('transfer_to_agent', { agentName: 'porter' }), {}],
      ['ADK without content', tool('transfer_to_agent', {}), {}],
    ])('a handoff of %s is one shared delegation', async (_, attributes, more) => {
      const run = await runOf([
        span(1, null, [0, 9], kind('AGENT')),
        span(2, 1, [1, 8], agent('desk')),
        span(3, 2, [2, 3], attributes, more),
        span(4, parent, [4, 7], agent('porter')),
        carries,
      ]);
      expect(outline(run)).toEqual(['desk > (shared) porter: ', 'porter calls carry {}: ok']);
      expect(run.events[0].id).toBe(spanId(3));
    });
  });

  test.each([
    [
      [4, 7],
      ['desk > (isolated) porter: {"bags":2}', 'porter calls carry {}: ok', 'porter returns to desk: Done.'],
    ],
    [
      [4, 8.5],
      ['desk calls ask {"bags":2}: Done.', 'porter calls carry {}: ok'],
    ],
  ])('a sibling is used as a tool only if it runs wholly within the tool span: %j', async (time, lines) => {
    expect(
      await linesOf([
        span(1, null, [0, 9]),
        span(2, 1, [1, 9], agent('desk')),
        span(3, 2, [3, 8], tool('ask', { bags: 2 }, 'Done.')),
        span(4, 1, time, agent('porter')),
        carries,
      ]),
    ).toEqual(lines);
  });

  test('siblings find their own tool spans, side by side and two deep', async () => {
    const lines = await linesOf([
      span(1, null, [0, 20], agent('desk')),
      span(2, 1, [1, 19], tool('first', { task: 'Carry.' })),
      span(3, 1, [2, 10], tool('second', { task: 'Cook.' })),
      span(4, null, [3, 18], agent('porter')),
      span(5, null, [4, 9], agent('chef')),
      span(6, 4, [11, 14], tool('third', { task: 'Lift.' })),
      span(7, null, [12, 13], agent('helper')),
    ]);
    expect(lines.filter((line) => line.includes('>'))).toEqual([
      'desk > (isolated) porter: Carry.',
      'desk > (isolated) chef: Cook.',
      'porter > (isolated) helper: Lift.',
    ]);
  });

  test('a transfer that two layers record is one delegation', async () => {
    const transfer = tool('transfer_to_agent', { agentName: 'porter' });
    expect(
      await linesOf([
        span(1, null, [0, 5], agent('desk')),
        span(2, 1, [1, 4], transfer),
        span(3, 2, [2, 3], transfer),
      ]),
    ).toEqual(['desk > (shared) porter: ']);
  });

  test('a graph parent is a delegation of which nothing else is known', async () => {
    expect(
      await linesOf([
        span(1, null, [0, 1], kind('AGENT', { 'graph.node.id': 'desk' })),
        span(2, null, [2, 3], kind('AGENT', { 'graph.node.id': 'porter', 'graph.node.parent_id': 'desk' })),
      ]),
    ).toEqual(['desk > (null) porter: null']);
  });

  test("a nested agent's prompt shows what it was given", async () => {
    expect(
      await linesOf([
        span(1, null, [0, 9], agent('flow')),
        span(2, 1, [1, 4], agent('writer')),
        span(3, 2, [2, 3], chat([says('user', 'Write.')], [says('assistant', 'A draft.')])),
        span(4, 1, [5, 8], agent('editor')),
        span(5, 4, [6, 7], chat([says('user', 'Edit: A draft.')])),
      ]),
    ).toEqual([
      'user flow: Write.',
      'flow > (shared) writer: ',
      'agent writer: A draft.',
      'writer returns to flow: A draft.',
      'flow > (isolated) editor: Edit: A draft.',
      'editor returns to flow: null',
    ]);
  });

  test('a receiver with no spans is marked as unrecorded', async () => {
    const run = await runOf([
      span(1, null, [0, 3], agent('desk')),
      span(2, 1, [1, 2], { ...tool('porter', { request: 'Come.' }), 'gen_ai.tool.type': 'AgentTool' }),
    ]);
    expect(outline(run)[0]).toBe('desk > (isolated) porter: Come.');
    expect(run.unrecorded_agents).toEqual(['porter']);
  });
});
