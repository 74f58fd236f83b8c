import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { importFiles } from '@/e2e/fixtures/files';
import { outline } from '@/e2e/fixtures/otel';
import { consumerOf } from '@/e2e/support/consumer';

const manual = readFileSync('docs/formats.md', 'utf8');
const linesUnder = (heading) => /^```js\n([^]*?)^```/m.exec(manual.split(`\n## ${heading}\n`)[1])[1];

/** Runs a program with no environment, so with no key and no collector, and imports the file that it writes. */
async function runsOf(program, file) {
  const folder = consumerOf({ 'program.js': `globalThis.fetch = () => process.exit(9);\n${program}` });
  execFileSync(process.execPath, ['program.js'], { cwd: folder, env: {} });
  const { runs, problems, unmatched } = await importFiles({ [file]: readFileSync(join(folder, file)) });
  expect([...problems, ...unmatched, ...runs.flatMap(({ findings }) => findings)]).toEqual([]);
  return runs;
}

const ADK = `
import { BaseLlm, FunctionTool, InMemoryRunner, LlmAgent } from '@google/adk';

class Scripted extends BaseLlm {
  constructor(...parts) { super({ model: 'scripted' }); this.parts = parts; }
  async *generateContentAsync() { yield { content: { role: 'model', parts: [this.parts.shift() ?? { text: 'Done.' }] } }; }
}
const calling = (name, args) => new Scripted({ functionCall: { name, args } });
const waive = new FunctionTool({ name: 'waive', description: 'Waives.', requireConfirmation: true, execute: () => 'Waived.' });
const fines = new LlmAgent({ name: 'fines', model: calling('waive', {}), tools: [waive] });
const desk = new LlmAgent({ name: 'desk', model: calling('transfer_to_agent', { agentName: 'fines' }), subAgents: [fines] });
const runner = new InMemoryRunner({ agent: desk, appName: 'library' });
const session = await runner.sessionService.createSession({ appName: 'library', userId: 'reader' });

async function send(part) {
  const parts = [];
  const newMessage = { role: 'user', parts: [part] };
  for await (const event of runner.runAsync({ userId: 'reader', sessionId: session.id, newMessage }))
    parts.push(...(event.content?.parts ?? []));
  return parts.findLast(({ functionCall }) => functionCall)?.functionCall;
}
const { id, name } = await send({ text: 'Ask me first.' });
await send({ functionResponse: { id, name, response: { confirmed } } });
`;

test.each([
  [true, 'user'],
  [false, 'declined'],
])("ADK's lines save a transfer and a call with confirmed: %s", async (confirmed, consent) => {
  const [run] = await runsOf(
    `const confirmed = ${confirmed};${ADK}${linesUnder('Google ADK')}`,
    'session.json',
  );
  expect(run.events).toMatchObject([
    { role: 'user', agent: 'desk', text: 'Ask me first.' },
    { from: 'desk', to: 'fines', context: 'shared' },
    { type: 'approval', granted: confirmed },
    { agent: 'fines', tool: 'waive', succeeded: confirmed, gate: { verdict: 'confirm', consent } },
    { role: 'agent', text: 'Done.' },
  ]);
});

const AGENTS = `
import { setTimeout } from 'node:timers/promises';
import { Agent, run, tool, Usage, withResponseSpan } from '@openai/agents-core';

const done = { type: 'message', role: 'assistant', status: 'completed', content: [{ type: 'output_text', text: 'Done.' }] };
function calling(name, args) {
  const items = [{ type: 'function_call', callId: name, name, arguments: JSON.stringify(args) }];
  // Fills its span as the SDK's Responses model does. The SDK's clock counts whole milliseconds, so it takes a few.
  const respond = async (span, { input }) => {
    await setTimeout(3);
    const output = [items.shift() ?? done];
    Object.assign(span.spanData, { _input: input, _response: { output } });
    return { output, usage: new Usage() };
  };
  return { getResponse: (request) => withResponseSpan((span) => respond(span, request)) };
}
const parameters = { type: 'object', properties: {}, required: [], additionalProperties: false };
const waive = tool({ name: 'waive', description: 'Waives.', parameters, execute: () => 'Waived.' });
const fines = new Agent({ name: 'fines', model: calling('waive', {}), tools: [waive] });
const tools = [fines.asTool({ toolName: 'ask_fines', toolDescription: 'Handles fines.' })];
const clerk = new Agent({ name: 'clerk', model: calling('ask_fines', { input: 'Waive it.' }), tools });
await run(new Agent({ name: 'desk', model: calling('transfer_to_clerk', {}), handoffs: [clerk] }), 'Ask me first.');
`;

test("the Agents SDK's lines save the request, a handoff and an agent as a tool", async () => {
  const runs = await runsOf(linesUnder('OpenAI Agents SDK') + AGENTS, 'traces.jsonl');
  expect(runs.map(outline)).toEqual([
    [
      'user desk: Ask me first.',
      'desk > (shared) clerk: ',
      'clerk > (isolated) fines: Waive it.',
      'fines calls waive {}: Waived.',
      'agent fines: Done.',
      'fines returns to clerk: Done.',
      'agent clerk: Done.',
    ],
  ]);
});
