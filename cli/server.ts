import { once } from 'node:events';
import { createServer, type IncomingMessage, type RequestListener, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import sirv from 'sirv';
import { isNamedByContent } from '@/lib/release/packed/layout';
import { Failure } from './failure';
import { warn } from './terminal';

const HOST = '127.0.0.1';

/** Fixed, because a browser keeps imports apart by port. */
export const DEFAULT_PORT = 4670;

// Any other name means that a page on some other site has pointed its own name at this machine.
const LOCAL_NAME = /^(127\.0\.0\.1|localhost)(:\d+)?$/i;

export const isAddressedLocally = ({ headers }: IncomingMessage): boolean =>
  LOCAL_NAME.test(headers.host ?? '');

/** Answers a request, or leaves it to the next. */
export type Layer = (request: IncomingMessage, response: ServerResponse, next: () => void) => void;

/**
 * Serves folders and layers on loopback, each file from the first that has it and under this content security policy.
 * A `receiver` sees every request first, and makes its own checks. Returns the URL.
 */
export async function serve(
  sources: readonly (string | Layer)[],
  policy: string,
  port?: number,
  receiver?: Layer,
): Promise<string> {
  const files = handlerFor(sources, policy);
  const server = createServer(
    receiver ? (request, response) => receiver(request, response, () => files(request, response)) : files,
  );
  const listen = (wanted: number): Promise<unknown> => once(server.listen(wanted, HOST), 'listening');

  await listen(port ?? DEFAULT_PORT).catch(async (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EADDRINUSE') throw error;
    if (port !== undefined) throw new Failure(`Port ${port} is in use. Choose another with --port.`);
    warn(`Port ${DEFAULT_PORT} is in use, so another was chosen.`);
    await listen(0);
  });
  return `http://${HOST}:${(server.address() as AddressInfo).port}/`;
}

function keepIfNamedByContent(response: ServerResponse, path: string): void {
  if (isNamedByContent(path)) response.setHeader('Cache-Control', 'max-age=31536000, immutable');
}

function handlerFor(sources: readonly (string | Layer)[], policy: string): RequestListener {
  // sirv lists each folder once, and serves nothing that is not on that list.
  const layers = sources.map((source): Layer =>
    typeof source === 'string' ? sirv(source, { etag: true, setHeaders: keepIfNamedByContent }) : source,
  );

  return (request, response) => {
    response.setHeader('Cache-Control', 'no-cache');
    response.setHeader('X-Content-Type-Options', 'nosniff');
    response.setHeader('Cross-Origin-Resource-Policy', 'same-origin');
    // Only a header can forbid framing.
    response.setHeader('Content-Security-Policy', `${policy}; frame-ancestors 'none'`);
    if (!isAddressedLocally(request)) {
      response.writeHead(403).end('Hoplens answers only to 127.0.0.1 and localhost.');
      return;
    }
    if (request.method !== 'GET' && request.method !== 'HEAD') {
      response.writeHead(405, { Allow: 'GET, HEAD' }).end('Hoplens only serves files.');
      return;
    }
    const tryFrom = (index: number): void => {
      const layer = layers[index];
      if (layer) layer(request, response, () => tryFrom(index + 1));
      else response.writeHead(404).end('Not found.');
    };
    tryFrom(0);
  };
}
