export type Bytes = Uint8Array<ArrayBuffer>;

// Not from a Blob: in a browser, making one takes a trip to another process.
async function through(bytes: Bytes, transform: CompressionStream | DecompressionStream): Promise<Bytes> {
  const source = new ReadableStream<Bytes>({
    start(controller) {
      controller.enqueue(bytes);
      controller.close();
    },
  });
  return new Uint8Array(await new Response(source.pipeThrough(transform)).arrayBuffer());
}

export function gzip(bytes: Bytes): Promise<Bytes> {
  return through(bytes, new CompressionStream('gzip'));
}

export const isGzip = (bytes: Bytes): boolean => bytes[0] === 0x1f && bytes[1] === 0x8b;

/** Other bytes pass as they are: a browser stores them so, and unpacks a `.gz` file that comes as an encoded response. */
export async function gunzip(bytes: Bytes): Promise<Bytes> {
  return isGzip(bytes) ? through(bytes, new DecompressionStream('gzip')) : bytes;
}

export function encodeLines(lines: readonly string[]): Bytes {
  return new TextEncoder().encode([...lines, ''].join('\n'));
}

export const gzipLines = (lines: readonly string[]): Promise<Bytes> => gzip(encodeLines(lines));

export async function gunzipLines(bytes: Bytes): Promise<string[]> {
  return new TextDecoder()
    .decode(await gunzip(bytes))
    .split('\n')
    .slice(0, -1);
}

export async function gunzipJson(bytes: Bytes): Promise<unknown> {
  return JSON.parse(new TextDecoder().decode(await gunzip(bytes)));
}
