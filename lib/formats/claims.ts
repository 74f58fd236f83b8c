import { decodeText } from '@/lib/text/encoding';
import { messageOf } from '@/lib/text/errors';
import type { RecordImporter } from './by-record';
import type { Peeked } from '@/lib/io/bytes/chunks';
import type { Reading } from '@/lib/io/json/records';

const MAX_BYTES = 20e6;
// No JSON can hold it, so no trace can pose as a claims file.
const BYTES = Symbol('claims');
const COLUMNS = ['table', 'row', 'column', 'value'];

/** Whether a file that begins so is meant as claims. */
export function beginsClaims(start: string): boolean {
  if (/^\s*[{[]/.test(start)) return /^\s*\{\s*"hoplens_claims"/.test(start);
  return start
    .toLowerCase()
    .split(/[\r\n]/)
    .some((line) => {
      const names = line.split(/[,;\t|]/).map((name) => name.replaceAll('"', '').trim());
      return names.includes('hoplens_claims') || COLUMNS.every((name) => names.includes(name));
    });
}

/** The whole file as one record. It stays text, because parsed numbers would lose the zeros that were printed. */
export async function* readClaimsFile(content: Peeked): AsyncGenerator<Reading> {
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let size = 0;
  for await (const chunk of content.chunks) {
    size += chunk.length;
    if (size > MAX_BYTES) return yield { reason: `a claims file of more than ${MAX_BYTES / 1e6} MB` };
    chunks.push(chunk.slice());
  }
  yield { value: { [BYTES]: new Uint8Array(await new Blob(chunks).arrayBuffer()) }, place: [] };
}

/** Published numbers to be checked. Like labels and policies, they belong to no release. */
export const claims: RecordImporter = {
  format: 'claims',
  recognises: (record) => BYTES in record,
  split(record, file) {
    try {
      const text = decodeText(Reflect.get(record, BYTES) as Uint8Array);
      return [{ format: 'claims', kind: 'claims', family: null, file, data: text }];
    } catch (error) {
      return [{ file, reason: messageOf(error) }];
    }
  },
  makesRuns: () => false,
};
