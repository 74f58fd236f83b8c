import { setMaxListeners } from 'node:events';
import { mkdtemp, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import type { Page } from '@playwright/test';
import { inBrowser } from '@/e2e/bench/browser';
import { median, type Row } from '@/e2e/bench/row';
import { shown } from '@/e2e/bench/stopwatch';
import { filesIn, type Workspace } from '@/e2e/bench/workspace';
import { pushSpans } from '@/e2e/fixtures/live';
import { protobufOf } from '@/e2e/fixtures/otel-sdk';
import { hoplens } from '@/e2e/support/cli';
import { hoplensLive } from '@/e2e/support/live';
import { longestTask } from './main-thread';

const SECONDS = 30;
/** A little over the target, which the last answer's delay would otherwise miss. */
const [RUNS_A_REQUEST, REQUESTS_A_SECOND] = [26, 10];
const LONE_RUNS = 8;

interface Request {
  body: Uint8Array<ArrayBuffer>;
  spans: string[];
  /** How many runs there are with it. */
  total: number;
  sentAt?: number;
  acknowledgedAt?: number;
}

function requestsOf(count: number, runsEach: number, before = 0): Request[] {
  return Array.from({ length: count }, (_, at) => {
    const first = before + at * runsEach + 1;
    const spans = Array.from({ length: runsEach }, (_, run) => pushSpans(first + run)).flat();
    const ids = spans.map(({ trace_id, span_id }) => trace_id + span_id);
    return { body: new Uint8Array(gzipSync(protobufOf(spans))), spans: ids, total: first + runsEach - 1 };
  });
}

/** Each goes at its time, whether or not the earlier ones have been answered. None is tried twice. */
async function send(
  url: string,
  requests: readonly Request[],
  everyMs: number,
  signal?: AbortSignal,
): Promise<void> {
  const headers = { 'content-type': 'application/x-protobuf', 'content-encoding': 'gzip' };
  if (signal) setMaxListeners(requests.length, signal);
  const sending = requests.map(async (request, at) => {
    await setTimeout(at * everyMs, null, { signal });
    request.sentAt = Date.now();
    const response = await fetch(`${url}v1/traces`, { method: 'POST', headers, body: request.body });
    if (response.ok && (await response.text()) === '') request.acknowledgedAt = Date.now();
  });
  await Promise.allSettled(sending);
}

/** The spans that the command does not find in the folder, read as any PATH. */
async function lostIn(folder: string, requests: readonly Request[]): Promise<number> {
  const { stdout, stderr, code } = await hoplens('convert', folder, '--strict');
  if (code !== 0) throw new Error(stderr);
  const spans = stdout.split('\n').flatMap((line) => (line ? JSON.parse(line).raw.spans : []));
  const found = new Set(spans.map(({ traceId, spanId }) => traceId + spanId));
  return requests.flatMap((request) => request.spans).filter((id) => !found.has(id)).length;
}

/** Sends the requests, and returns how long each took to be counted in the heading of the list of runs. */
async function delaysOf(
  page: Page,
  url: string,
  requests: readonly Request[],
  everyMs: number,
): Promise<number[]> {
  const counts = await page.evaluateHandle(() => {
    const seen: [time: number, runs: number][] = [];
    const heading = document.querySelector('h1')!;
    new MutationObserver(() => {
      const runs = parseInt(heading.textContent.replaceAll(',', ''));
      requestAnimationFrame(() => seen.push([Date.now(), runs]));
    }).observe(heading, { subtree: true, childList: true, characterData: true });
    return seen;
  });
  await send(url, requests, everyMs);
  await shown(page, 'h1', { text: new RegExp(`^${requests.at(-1)!.total.toLocaleString('en')} runs`) });
  const seen = await counts.jsonValue();
  return requests.map(({ total, sentAt }) => seen.find(([, runs]) => runs >= total)![0] - sentAt!);
}

async function* sustained(folder: string): AsyncIterable<Row> {
  const [first, ...lone] = requestsOf(1 + LONE_RUNS, 1);
  const load = requestsOf(SECONDS * REQUESTS_A_SECOND, RUNS_A_REQUEST, 1 + LONE_RUNS);
  const { url, stop } = await hoplensLive('--collect', folder);
  let [quiet, busy] = [[0], [0]];
  const task = await inBrowser(async (page) => {
    await send(url, [first!], 0);
    await page.goto(`${url}?view=runs`);
    await shown(page, 'h1', { text: /^1 run/ });
    return longestTask(page, async () => {
      quiet = await delaysOf(page, url, lone, 1370);
      busy = await delaysOf(page, url, load, 1000 / REQUESTS_A_SECOND);
    });
  }).finally(stop);

  const taken = load.filter(({ acknowledgedAt }) => acknowledgedAt);
  const seconds = Math.max(
    SECONDS,
    ...taken.map(({ acknowledgedAt }) => (acknowledgedAt! - load[0]!.sentAt!) / 1000),
  );
  const rate = taken.flatMap(({ spans }) => spans).length / seconds;
  yield {
    work: `Spans acknowledged a second, for ${SECONDS} s`,
    unit: 'spans',
    ours: rate,
    target: { atLeast: 2000 },
  };
  yield {
    work: 'Of the spans sent, lost',
    unit: 'spans',
    ours: await lostIn(folder, load),
    target: { atMost: 0 },
  };
  for (const [when, delays] of [
    ['one run at a time', quiet],
    ['under that load', busy],
  ] as const) {
    for (const [name, ours] of [
      ['median', median(delays)],
      ['longest', Math.max(...delays)],
    ] as const)
      yield { work: `From a span to the page, ${when}: ${name}`, unit: 'ms', ours, target: { atMost: 2000 } };
  }
  yield { work: 'Longest main-thread task meanwhile', unit: 'ms', ours: task, target: { atMost: 100 } };
}

async function killed(folder: string): Promise<Row> {
  const load = requestsOf(SECONDS * REQUESTS_A_SECOND, RUNS_A_REQUEST);
  const { url, stop } = await hoplensLive('--collect', folder);
  const ended = new AbortController();
  const sending = send(url, load, 1000 / REQUESTS_A_SECOND, ended.signal);
  // A few milliseconds after a request has left, so that it is being handled.
  await setTimeout((SECONDS / 2) * 1000 + 8);
  ended.abort();
  await stop('SIGKILL');
  await sending;
  const endings = await Promise.all(
    (await filesIn(folder)).map(async (file) => (await readFile(file)).at(-1)),
  );
  await (await hoplensLive('--collect', folder)).stop();

  const taken = load.filter(({ acknowledgedAt }) => acknowledgedAt);
  const count = taken.flatMap(({ spans }) => spans).length;
  return {
    work: `Killed after ${count.toLocaleString('en')} acknowledged spans and started again: lost`,
    unit: 'spans',
    ours: await lostIn(folder, taken),
    target: { atMost: 0 },
    details: { leftHalfALine: endings.some((byte) => byte !== 0x0a) },
  };
}

/** One round, whatever the number of repeats. The sender, the receiver and the browser share the machine. */
export async function* live(workspace: Workspace): AsyncIterable<Row> {
  const newFolder = () => mkdtemp(join(workspace.folder, 'collected-'));
  yield* sustained(await newFolder());
  yield await killed(await newFolder());
}
