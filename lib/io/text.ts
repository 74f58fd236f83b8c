import { getBOMEncoding, TextDecoder } from '@exodus/bytes/encoding-browser.js';

/** Decodes a file that begins with `head`: UTF-8, or UTF-16 after its byte order mark. Throws at any other bytes. */
export function decoderFor(head: Uint8Array): (bytes: Uint8Array, options?: TextDecodeOptions) => string {
  const decoder = new TextDecoder(getBOMEncoding(head) ?? 'utf-8', { fatal: true });
  return (bytes, options) => {
    try {
      return decoder.decode(bytes, options);
    } catch (cause) {
      const encoding = decoder.encoding.toUpperCase();
      throw new Error(`it has bytes that are not ${encoding} (save it as UTF-8)`, { cause });
    }
  };
}

export function decodeText(bytes: Uint8Array): string {
  return decoderFor(bytes)(bytes);
}
