import { decodeText } from '@/lib/io/text';
import type { RecordImporter } from './by-record';
import { allBytes, type Content } from '@/lib/io/bytes';
import type { Reading } from '@/lib/io/records';

const MAX_BYTES = 20e6;
// No JSON can hold it, so no trace can pose as a claims file.
const TEXT = Symbol('claims');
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
export async function* readClaimsFile({ chunks }: Content): AsyncGenerator<Reading> {
  const bytes = await allBytes(chunks, MAX_BYTES);
  if (!bytes) return yield { reason: `a claims file of more than ${MAX_BYTES / 1e6} MB` };
  yield { value: { [TEXT]: decodeText(bytes) }, place: [] };
}

/** Published numbers to be checked. Like labels and policies, they belong to no release. */
export const claims: RecordImporter = {
  format: 'claims',
  recognises: (record) => TEXT in record,
  split: (record, file) => [
    { format: 'claims', kind: 'claims', family: null, file, data: Reflect.get(record, TEXT) },
  ],
  makesRuns: () => false,
};
