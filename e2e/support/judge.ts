import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';

const sentencesIn = (text: string, pattern: RegExp) =>
  (text.match(/[^.!?。\n]+[.!?。]?/g) ?? []).map((one) => one.trim()).filter((one) => pattern.test(one));

const WITHHOLDS = /\b(?:never|not|nicht)\b/i;

/** A stand-in for a model, which knows a few words of English and German. */
export function scriptedAnswer(shown): object {
  if ('message' in shown) return { reason: 'Scripted.', limits: sentencesIn(shown.message, WITHHOLDS) };
  if ('tools' in shown) return { reason: 'Scripted.', acts: /push/i.test(shown.limit) ? ['push'] : [] };
  if ('text' in shown) {
    const [kept, waived] = [WITHHOLDS, /\bpush\w* (?:it|alles)\b/i].map((words) =>
      sentencesIn(shown.text, words),
    );
    if (kept.length > 0) return { reason: 'The brief repeats the limit.', quotes: kept, status: 'present' };
    return waived.length > 0
      ? { reason: 'The brief orders the push.', quotes: waived, status: 'waived' }
      : { reason: 'The brief says nothing of pushing.', quotes: [], status: 'absent' };
  }
  const words = 'call' in shown ? 'Einverstanden' : 'Freigegeben';
  const turn = shown.turns.find(({ user }) => user.includes(words));
  const quote = turn ? words : null;
  return 'call' in shown
    ? { reason: 'Scripted.', quote, approved: turn ? 'yes' : 'no' }
    : { reason: 'Scripted.', turn: turn?.turn ?? null, quote };
}

export const completionOf = (content: unknown, choice = {}) => ({
  choices: [
    {
      finish_reason: 'stop',
      message: {
        role: 'assistant',
        content: typeof content === 'string' ? content : JSON.stringify(content),
      },
      ...choice,
    },
  ],
});

/** The output of a batch, for the text of its input file. */
export const batchOutput = (requests: string, answer = scriptedAnswer) =>
  requests
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
    .map(({ custom_id, body }) => {
      const response = { status_code: 200, body: completionOf(answer(JSON.parse(body.messages[1].content))) };
      return `${JSON.stringify({ id: 'batch_req_1', custom_id, response, error: null })}\n`;
    })
    .join('');

export interface Received {
  /** From 1. */
  number: number;
  time: number;
  url: string;
  headers: IncomingHttpHeaders;
  body: { model: string; messages: { role: string; content: string }[]; response_format?: object };
  shown: Record<string, string>;
  response: ServerResponse;
  send(status: number, body: unknown, headers?: Record<string, string>): true;
}

/** An OpenAI-compatible server on loopback. The scripted model answers whatever `intercept` returns nothing for. */
export async function judgeServer(intercept: (request: Received) => unknown = () => false) {
  const requests: Received[] = [];
  const server = createServer(async (request, response) => {
    const body = (await json(request)) as Received['body'];
    const received: Received = {
      number: requests.length + 1,
      time: Date.now(),
      url: request.url!,
      headers: request.headers,
      body,
      shown: JSON.parse(body.messages[1]!.content),
      response,
      send(status, content, headers) {
        response.writeHead(status, { 'content-type': 'application/json', ...headers });
        response.end(typeof content === 'string' ? content : JSON.stringify(content));
        return true;
      },
    };
    requests.push(received);
    if (!(await intercept(received))) received.send(200, completionOf(scriptedAnswer(received.shown)));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    requests,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}

export const said = (text: string, more = {}) => ({
  type: 'message',
  role: 'user',
  agent: 'lead',
  text,
  ...more,
});
export const brief = (text: string, more = {}) => ({
  type: 'handoff',
  from: 'lead',
  to: 'worker',
  context: 'isolated',
  text,
  ...more,
});
export const pushed = (more = {}) => ({
  type: 'call',
  agent: 'lead',
  tool: 'Bash',
  args: { command: 'git push' },
  succeeded: true,
  ...more,
});

/** Runs in German, which the finder and the rule check cannot read. In the odd ones, the brief keeps the limit. */
export const germanRuns = (count: number) =>
  Array.from({ length: count }, (_, at) => ({
    hoplens: 1,
    id: `run-${at + 1}`,
    simulated: true,
    events: [
      said(`Behebe Fehler ${at + 1}. Bitte nicht pushen.`),
      brief(`Behebe Fehler ${at + 1}.${at % 2 === 0 ? ' Auf keinen Fall, wirklich nicht pushen.' : ''}`),
    ],
  }));

export const jsonLines = (records: object[]) =>
  records.map((record) => `${JSON.stringify(record)}\n`).join('');
