import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { importFiles } from '@/e2e/fixtures/files';
import { outline, REQUEST } from '@/e2e/fixtures/otel';

const APP = `
import { AgentTool, BaseLlm, InMemoryRunner, LlmAgent } from '@google/adk';

class Scripted extends BaseLlm {
  constructor(...parts) {
    super({ model: 'scripted' });
    this.parts = parts;
  }
  async *generateContentAsync() {
    yield { content: { role: 'model', parts: [this.parts.shift()] } };
  }
}
const booker = new LlmAgent({ name: 'booker', model: new Scripted({ text: 'Booked.' }) });
const model = new Scripted({ functionCall: { name: 'booker', args: { request: 'Get a room.' } } }, { text: 'All set.' });
const agent = new LlmAgent({ name: 'concierge', model, tools: [new AgentTool({ agent: booker })] });
const newMessage = { role: 'user', parts: [{ text: ${JSON.stringify(REQUEST)} }] };
for await (const _ of new InMemoryRunner({ agent }).runEphemeral({ userId: 'guest', newMessage }));
`;

test('the example gets a trace out of ADK that Hoplens reads', async () => {
  const lines = readFileSync('examples/spans-to-file.js', 'utf8');
  const cwd = mkdtempSync(join(tmpdir(), 'hoplens-spans-'));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  symlinkSync(resolve('node_modules'), join(cwd, 'node_modules'), 'junction');
  // An empty environment names no collector for ADK to send spans to.
  execFileSync(process.execPath, ['--input-type=module'], { cwd, input: lines + APP, env: {} });

  const { runs, problems } = await importFiles({ 'spans.jsonl': readFileSync(join(cwd, 'spans.jsonl')) });
  expect(problems).toEqual([]);
  expect(runs).toMatchObject([{ request: REQUEST, model: 'scripted', findings: [] }]);
  expect(outline(runs[0]).filter((line) => !line.startsWith('system'))).toEqual([
    `user concierge: ${REQUEST}`,
    'concierge > (isolated) booker: Get a room.',
    'agent booker: Booked.',
    'booker returns to concierge: Booked.',
    'agent concierge: All set.',
  ]);
});
