import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';

/** Answers a request in place of the app, given what the app would have sent. */
export type Fault = (response: ServerResponse, body: Buffer) => unknown;

const KEPT = { 'Cache-Control': 'max-age=3600' };

export const FAULTS = {
  unavailable: (response) => response.writeHead(503).end(),
  cachedAsMissing: (response) => response.writeHead(404, KEPT).end(),
  cachedHalf: (response, body) => response.writeHead(200, KEPT).end(body.subarray(0, body.length >> 1)),
  empty: (response) => response.end(),
  signInPage: (response) =>
    response.writeHead(200, { ...KEPT, 'Content-Type': 'text/html' }).end('<h1>Sign in</h1>'),
  cutOff: (response, body) =>
    response
      .writeHead(200, { 'Content-Length': body.length })
      .write(body.subarray(0, 9), () => response.destroy()),
  silent: (response, body) => response.write(body.subarray(0, 9)),
} satisfies Record<string, Fault>;

/** Runs this code in a worker before its own. */
export function startingWith(code: string): Fault {
  return (response, body) =>
    response.writeHead(200, { 'Content-Type': 'text/javascript' }).end(`${code};\n${body}`);
}

/** A real server in front of the app, since Playwright's routes turn the cache off and cannot stop in mid-file. */
export async function faultyHost(app: string) {
  let faults: [RegExp, Fault][] = [];
  const hits: string[] = [];
  const server = createServer(async ({ url = '/' }, response) => {
    const answer = await fetch(app + url.slice(1), { headers: { 'Accept-Encoding': 'identity' } });
    const body = Buffer.from(await answer.arrayBuffer());
    const fault = faults.find(([path]) => path.test(url))?.[1];
    if (!fault)
      return response
        .writeHead(answer.status, { 'Content-Type': answer.headers.get('content-type')! })
        .end(body);
    hits.push(url);
    fault(response, body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    /** The requests that have met the present faults. */
    hits,
    /** With no arguments, the host is well again. */
    fail(...these: [RegExp, Fault][]) {
      faults = these;
      hits.length = 0;
    },
    stop: () => server.close().closeAllConnections(),
  };
}
