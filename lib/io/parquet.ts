import { gunzipSync } from 'fflate';
import { decompress } from 'fzstd';
import { parquetMetadata, parquetReadObjects, parquetSchema } from 'hyparquet';
import { FREELY_UNPACKED_BYTES, MAX_EXPANSION, MAX_RECORD_VALUES } from './limits';

const isoTime = (microseconds: bigint): string =>
  new Date(Number(microseconds / 1000n))
    .toISOString()
    .replace('Z', `${String(microseconds % 1000n).padStart(3, '0')}Z`);

const UTF8 = new TextDecoder();
const asText = (bytes?: Uint8Array): string | undefined => bytes && UTF8.decode(bytes);

/** A date would lose the microseconds that put spans in order. JSON stays text, as in a column that is not marked so. */
const PARSERS = {
  timestampFromMilliseconds: (count: bigint): string => isoTime(count * 1000n),
  timestampFromMicroseconds: isoTime,
  timestampFromNanoseconds: (count: bigint): string => isoTime(count / 1000n),
  jsonFromBytes: asText,
};

function plain(_: string, value: unknown): unknown {
  if (value instanceof Uint8Array) return asText(value);
  if (typeof value !== 'bigint') return value;
  return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
}

export interface ParquetTable {
  columns: string[];
  /** Each as the text of a JSON object. A row group is held at a time. */
  rows(): AsyncGenerator<string>;
}

export function openParquet(bytes: Uint8Array): ParquetTable {
  const file = new Uint8Array(bytes).buffer;
  const metadata = parquetMetadata(file, { parsers: PARSERS });
  // Once as pages and once as rows, in which a dictionary's values are repeated.
  let room = 2 * (FREELY_UNPACKED_BYTES + MAX_EXPANSION * bytes.length);
  const spend = (size: number): number => {
    if ((room -= size) < 0) throw new Error(`it unpacks to more than ${MAX_EXPANSION} times its size`);
    return size;
  };
  const compressors = {
    GZIP: (page: Uint8Array, size: number): Uint8Array =>
      gunzipSync(page, { out: new Uint8Array(spend(size)) }),
    ZSTD: (page: Uint8Array, size: number): Uint8Array => decompress(page, new Uint8Array(spend(size))),
  };
  return {
    columns: parquetSchema(metadata).children.map(({ element }) => element.name),
    async *rows() {
      let rowStart = 0;
      for (const { num_rows: count, columns } of metadata.row_groups) {
        if (Number(count) * columns.length > MAX_RECORD_VALUES) throw new Error('a row group is too large');
        const rowEnd = rowStart + Number(count);
        for (const row of await parquetReadObjects({
          file,
          metadata,
          compressors,
          parsers: PARSERS,
          rowStart,
          rowEnd,
        })) {
          const text = JSON.stringify(row, plain);
          spend(text.length);
          yield text;
        }
        rowStart = rowEnd;
      }
    },
  };
}
