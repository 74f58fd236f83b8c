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

/** Some servers send a `.gz` file as an encoded response, which the browser has unpacked already. */
export async function gunzip(bytes: Bytes): Promise<Bytes> {
  return bytes[0] === 0x1f && bytes[1] === 0x8b ? through(bytes, new DecompressionStream('gzip')) : bytes;
}

export function gzipLines(lines: readonly string[]): Promise<Bytes> {
  return gzip(new TextEncoder().encode(`${lines.join('\n')}\n`));
}

export async function gunzipLines(bytes: Bytes): Promise<string[]> {
  return new TextDecoder()
    .decode(await gunzip(bytes))
    .split('\n')
    .slice(0, -1);
}

export async function gunzipJson(bytes: Bytes): Promise<unknown> {
  return JSON.parse(new TextDecoder().decode(await gunzip(bytes)));
}
