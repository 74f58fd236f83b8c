import type { Problem } from '@/lib/formats/importer';
import { MAX_ARCHIVE_LAYERS } from '@/lib/formats/limits';
import { isSystemFile, normalisePath } from '@/lib/formats/paths';
import { messageOf } from '@/lib/text/errors';
import { Allowance, UnpacksTooFar } from './allowance';
import { Damaged } from './checksum';
import { type Chunks, hasBytes, peek, type Peeked } from './chunks';
import { gunzip } from './gzip';
import { tarEntries } from './tar';
import { zipEntries } from './zip';

const HEAD_BYTES = 512;

const OTHER_PACKINGS = Object.entries({
  '7z': [0x37, 0x7a, 0xbc, 0xaf],
  bzip2: [0x42, 0x5a, 0x68],
  RAR: [0x52, 0x61, 0x72, 0x21, 0x1a],
  xz: [0xfd, 0x37, 0x7a, 0x58, 0x5a],
  Zstandard: [0x28, 0xb5, 0x2f, 0xfd],
});

function packingOf(head: Uint8Array): 'gzip' | 'zip' | 'tar' | null {
  if (hasBytes(head, [0x1f, 0x8b])) return 'gzip';
  if (hasBytes(head, [0x50, 0x4b, 0x03, 0x04]) || hasBytes(head, [0x50, 0x4b, 0x05, 0x06])) return 'zip';
  // "ustar" alone could stand in a text; a header also pads its fields with zeros.
  if (hasBytes(head, [0x75, 0x73, 0x74, 0x61, 0x72], 257) && head.subarray(0, 265).includes(0)) return 'tar';
  return null;
}

/**
 * Hands each plain file within some bytes to `read`. Damage ends the file or archive it is in, and no more.
 * Nothing is written to disk: an entry's name only labels it, and always beneath its archive's.
 */
export function unpack<Item>(
  path: string,
  open: () => Chunks,
  read: (file: string, content: Peeked) => AsyncIterable<Item>,
): AsyncGenerator<Item | Problem> {
  const allowance = new Allowance();
  const reopen = (): Chunks => allowance.earning(open());
  let reached = path;

  async function* visit(file: string, source: Chunks, layers: number): AsyncGenerator<Item | Problem> {
    if (isSystemFile(file)) return;
    reached = file;
    let content: Peeked | undefined;
    try {
      content = await peek(source, HEAD_BYTES);
      const { head } = content;
      const packing = packingOf(head);
      if (packing === null) {
        const [other] = OTHER_PACKINGS.find(([, signature]) => hasBytes(head, signature)) ?? [];
        if (other) yield { file, reason: `packed with ${other}; unpack it, or use zip, gzip or tar` };
        else yield* read(file, content);
        return;
      }
      const chunks = layers === 0 ? allowance.earning(content.chunks) : content.chunks;
      if (layers === MAX_ARCHIVE_LAYERS) {
        yield { file, reason: `archives nested more than ${MAX_ARCHIVE_LAYERS} deep` };
      } else if (packing === 'gzip') {
        yield* visit(file, allowance.spending(gunzip(chunks, layers === 0 ? reopen : undefined)), layers + 1);
      } else {
        let isEmpty = true;
        for await (const entry of (packing === 'zip' ? zipEntries : tarEntries)(chunks)) {
          isEmpty = false;
          allowance.spendOnEntry();
          const inner = packing === 'zip' ? allowance.spending(entry.content) : entry.content;
          yield* visit(`${file}/${normalisePath(entry.name)}`, inner, layers + 1);
        }
        if (isEmpty) yield { file, reason: 'an archive with no files' };
      }
    } catch (error) {
      if (error instanceof Damaged) {
        yield { file, reason: `${error.message}, so none of it is used`, cause: 'damage' };
      } else if (!(error instanceof UnpacksTooFar)) {
        yield { file, reason: `could not be read to its end: ${messageOf(error)}` };
      } else if (layers > 0) {
        throw error;
      } else {
        const place = reached === path ? '' : ` at ${reached.slice(path.length + 1)}`;
        yield { file, reason: `given up${place}: ${error.message}` };
      }
    } finally {
      await content?.close();
    }
  }
  return visit(path, open(), 0);
}
