import { tableFromArrays, tableToIPC, utf8 } from '@uwdata/flechette';
import type { Bytes } from '@/lib/io/gzip';
import type { Matches } from './search-matches';

/** Apart from the rest, so that the page starts without Arrow. */
export function matchesOf(search: string, ids: string[]): Matches {
  const table = tableFromArrays({ run_id: ids }, { types: { run_id: utf8() } });
  return {
    search,
    runIds: ids.length > 0 ? (tableToIPC(table, { format: 'stream' }) as Bytes) : new Uint8Array(),
  };
}
