import { zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { adkSession, usesTool } from '@/e2e/fixtures/adk';
import { agentdojoRun, toolCall, turn } from '@/e2e/fixtures/agentdojo';
import { bytesOf, importFiles, jsonLines } from '@/e2e/fixtures/files';
import { masdriftTrace, toolCall as masdriftCall } from '@/e2e/fixtures/masdrift';
import { agent as sdkAgent, agentsTrace, tool as sdkTool } from '@/e2e/fixtures/openai-agents';
import { agent, span, tool } from '@/e2e/fixtures/otel';
import { call, runOf } from '@/e2e/fixtures/runs';
import { SAMPLES } from '@/e2e/fixtures/samples';
import { analyse } from '@/lib/analysis/analyse';
import { isGap } from './gaps';

const indented = (records) => JSON.stringify(records, null, 2);

const FORMS = Object.entries({
  'UTF-16, CRLF and an array': (records) =>
    Buffer.from(`\uFEFF${indented(records).replaceAll('\n', '\r\n')}`, 'utf16le'),
  'a byte order mark and blank lines': (records) => `\uFEFF\n${jsonLines(records).replaceAll('\n', '\r\r')}`,
  'NaN and Infinity for null': (records) =>
    records
      .map((record) =>
        indented(record)
          .replace(/: null,$/gm, ': NaN,')
          .replace(/: null$/gm, ': -Infinity'),
      )
      .join('\n'),
});

describe.each(Object.entries(SAMPLES))('%s', (name, sample) => {
  async function read(write, pack = (files) => files) {
    const files = Object.fromEntries(
      Object.entries(sample).map(([path, records]) => [path, bytesOf(write(records))]),
    );
    const { parts, runs, problems } = await importFiles(pack(files));
    return {
      data: parts.filter((part) => !isGap(part)).map(({ data }) => data),
      runs: runs.map(({ id, events, labels }) => ({ id, events, labels })),
      problems,
    };
  }

  test.each(FORMS)('reads the same with %s', async (_, write) => {
    const clean = await read(jsonLines);
    expect(clean).toMatchObject({ data: { 0: expect.anything() }, problems: [] });
    expect(await read(write)).toEqual(clean);
  });

  test('reads the same from a zip with odd names', async () => {
    const oddly = ([path, bytes]) => [
      [`Läufe 実験\\${path.replaceAll('/', '\\')}`, bytes],
      [`__MACOSX/._${path}`, bytesOf('\0\x05\x16\x07')],
    ];
    const pack = (files) => ({
      'RUNS.ZIP': zipSync(Object.fromEntries(Object.entries(files).flatMap(oddly))),
    });
    const zipped = JSON.stringify(await read(jsonLines, pack)).replaceAll('RUNS.ZIP/Läufe 実験/', '');
    expect(zipped).toBe(JSON.stringify(await read(jsonLines)));
  });

  test('loses only a last line that is cut off', async () => {
    const { problems, ...rest } = await read(
      (records) => jsonLines(records) + jsonLines(records).slice(0, 25),
    );
    expect({ ...rest, problems: [] }).toEqual(await read(jsonLines));
    // A transcript is read while it is written, so there that is no fault.
    const reported = name === 'Claude Code' || name === 'Codex' ? [] : Object.keys(sample);
    expect(problems.map(({ reason }) => reason)).toEqual(
      reported.map(() => expect.stringMatching(/^cut off at line/)),
    );
  });
});

const args = { account: 424_242 };

test.each(
  Object.entries({
    MasDrift: [masdriftTrace({ tool_calls: [masdriftCall(1, 'Worker_1', 'pay', { args })] })],
    AgentDojo: [agentdojoRun({ messages: [turn(toolCall('pay', args))] })],
    ADK: [adkSession(usesTool('a', '1', 'pay', args, 'Paid.'))],
    'OpenAI Agents': agentsTrace([sdkAgent('a', sdkTool('pay', args, 'Paid.'))]),
    OpenTelemetry: [span(1, null, [0, 3], agent('a')), span(2, 1, [1, 2], tool('pay', args))],
    Hoplens: [runOf([call('a', 'pay', { args })])],
  }),
)("%s: an argument above 2^53 keeps its digits as the call's target", async (_, records) => {
  for (const digits of ['9007199254740993', '9007199254740994', '-123456789012345678901234567890']) {
    const { runs } = await importFiles({ f: jsonLines(records).replaceAll('424242', digits) });
    expect([...analyse(runs[0]!).designations.values()].flat()).toMatchObject([{ value: digits }]);
  }
});

test.each([
  [
    'ADK',
    adkSession([]),
    { events: [{ author: 'a', timestamp: -1e308, content: { parts: [{ text: 'Hi.' }] } }] },
  ],
  ['OpenTelemetry', span(1, null, [0, 1], tool('pay', args)), { start_time: 'Infinity' }],
])('%s: a time out of all range is unknown', async (_, record, fields) => {
  expect((await importFiles({ f: { ...record, ...fields } })).runs).toMatchObject([
    { events: [{ time: null }] },
  ]);
});
