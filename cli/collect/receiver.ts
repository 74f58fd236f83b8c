import type { IncomingMessage, OutgoingHttpHeaders } from 'node:http';
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import { isAddressedLocally, type Layer } from '@/cli/server';
import { warn } from '@/cli/terminal';
import type { Signal } from '@/lib/formats/spans/protobuf';
import { messageOf } from '@/lib/text/errors';
import { countOf } from '@/lib/text/numbers';
import {
  type Encoding,
  type ExportRequest,
  JSON_TYPE,
  PROTOBUF,
  readRequest,
  responseBody,
  statusBody,
} from './otlp';
import type { RequestLog } from './request-log';

/** docs/your-traces.md states both. */
const CAPS = {
  /** Of one body, as it is sent and again once it is unpacked. */
  bodyBytes: 64 * 2 ** 20,
  /** Of all the bodies that are not yet on disk. */
  heldBytes: 256 * 2 ** 20,
};

const SIGNALS: Record<string, Signal> = { '/v1/traces': 'traces', '/v1/logs': 'logs' };
const RETRY = { 'Retry-After': '1' };
const MOST_WARNINGS = 20;

class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly headers: OutgoingHttpHeaders = {},
  ) {
    super(message);
  }
}

/** Receives OTLP/HTTP under `/v1/`. A request is acknowledged only once it is in the log. */
export function otlpReceiver(log: Pick<RequestLog, 'append'>, caps = CAPS): Layer {
  let held = 0;
  const warned = new Set<string>();
  // Exporters fail in silence, so the user hears of it here.
  const warnOnce = (kind: string, message: string): void => {
    if (!warned.has(kind) && warned.add(kind).size <= MOST_WARNINGS) warn(message);
  };

  async function receive(
    request: IncomingMessage,
    encoding: Encoding | undefined,
  ): Promise<Uint8Array | string> {
    const signal = signalOf(request);
    if (!encoding) throw new Refusal(415, `Content-Type must be ${PROTOBUF} or ${JSON_TYPE}.`);
    let own = 0;
    const hold = (bytes: number): void => {
      [own, held] = [own + bytes, held + bytes];
      if (held > caps.heldBytes) throw new Refusal(429, 'Too much is arriving at once.', RETRY);
    };
    try {
      const { line, partial } = decoded(await bodyOf(request, caps.bodyBytes, hold), signal, encoding);
      if (line) {
        await log.append(line).catch((error: unknown) => {
          throw new Refusal(503, `It could not be stored: ${messageOf(error)}`, RETRY);
        });
      }
      if (partial) {
        const { rejected, message } = partial;
        const lost = rejected > 0 ? `Rejected ${countOf(rejected, 'record')}` : 'Left out part';
        warnOnce(message, `${lost} of a request. ${message}`);
      }
      return responseBody(signal, encoding, partial);
    } finally {
      held -= own;
    }
  }

  return (request, response, next) => {
    // A POST elsewhere comes from an exporter that was given the endpoint without its path.
    if (!request.url?.startsWith('/v1/') && request.method !== 'POST') return next();
    const type = request.headers['content-type']?.split(';')[0]?.trim().toLowerCase();
    const encoding = [PROTOBUF, JSON_TYPE].find((known) => known === type);
    const answer = (status: number, body: Uint8Array | string, headers?: OutgoingHttpHeaders): void => {
      // What is left of the body is thrown away, so that the sender gets to read the answer.
      request.resume();
      response.writeHead(status, { ...headers, 'Content-Type': encoding ?? JSON_TYPE }).end(body);
    };
    receive(request, encoding).then(
      (body) => answer(200, body),
      (error: unknown) => {
        const { status, message, headers } =
          error instanceof Refusal ? error : new Refusal(500, messageOf(error));
        if (!request.socket.destroyed)
          warnOnce(message, `Refused a request with status ${status}. ${message}`);
        answer(status, statusBody(encoding ?? JSON_TYPE, message), headers);
      },
    );
  };
}

function signalOf(request: IncomingMessage): Signal {
  const { headers, method, url = '' } = request;
  if (!isAddressedLocally(request))
    throw new Refusal(403, 'Hoplens answers only to 127.0.0.1 and localhost.');
  // Sec-Fetch-Mode says nothing, since Node's own fetch sends it too.
  if (['origin', 'sec-fetch-site', 'sec-fetch-dest'].some((name) => name in headers))
    throw new Refusal(403, 'Hoplens takes no telemetry from web pages.');
  const signal = SIGNALS[url.split('?')[0] ?? ''];
  if (!signal)
    throw new Refusal(404, 'Hoplens takes traces at /v1/traces and logs at /v1/logs, and no metrics.');
  if (method !== 'POST') throw new Refusal(405, 'Send telemetry with POST.', { Allow: 'POST' });
  return signal;
}

async function bodyOf(
  request: IncomingMessage,
  most: number,
  hold: (bytes: number) => void,
): Promise<Buffer> {
  const packing = request.headers['content-encoding']?.toLowerCase() || 'identity';
  if (packing !== 'gzip' && packing !== 'identity')
    throw new Refusal(415, 'Send the body as it is, or gzipped.', { 'Accept-Encoding': 'gzip' });
  const tooLarge = (): Refusal =>
    new Refusal(
      413,
      `A body may have up to ${most / 2 ** 20} MiB, also once unpacked. Send smaller batches.`,
    );

  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    if ((length += chunk.length) > most) throw tooLarge();
    hold(chunk.length);
    chunks.push(chunk);
  }
  if (packing === 'identity') return Buffer.concat(chunks);
  const unpacked = await promisify(gunzip)(Buffer.concat(chunks), { maxOutputLength: most }).catch(
    (error: NodeJS.ErrnoException) => {
      if (error.code === 'ERR_BUFFER_TOO_LARGE') throw tooLarge();
      throw new Refusal(400, `The body is not valid gzip: ${error.message}.`);
    },
  );
  hold(unpacked.length);
  return unpacked;
}

function decoded(...given: Parameters<typeof readRequest>): ExportRequest {
  try {
    return readRequest(...given);
  } catch (error) {
    throw new Refusal(400, `The body is not an OTLP request of ${given[1]}: ${messageOf(error)}.`);
  }
}
