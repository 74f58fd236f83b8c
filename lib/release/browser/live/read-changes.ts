import { gunzipJson } from '@/lib/io/gzip';
import { fetchBytes } from '@/lib/release/browser/fetch-bytes';
import type { PackedAddress } from '@/lib/release/browser/open-packed';
import { CHANGES_FILE, type LiveChanges } from '@/lib/release/live/protocol';
import { allRowsOf } from '@/lib/sql/facts/coded-rows';
import { type Facts, mergeFacts } from '@/lib/sql/facts/encode';

export interface ChangedFacts extends Omit<LiveChanges, 'rows'> {
  facts: Facts;
  rowCount: number;
}

/** What takes the tables from one revision to this one. From null, that is everything. */
export async function readLiveChanges(
  { url, revision }: PackedAddress,
  since: string | null,
): Promise<ChangedFacts> {
  const query = new URLSearchParams({ since: since ?? '', until: revision });
  return factsOfChanges(
    (await gunzipJson(await fetchBytes(`${url}${CHANGES_FILE}?${query}`))) as LiveChanges,
  );
}

export function factsOfChanges({ rows, ...changes }: LiveChanges): ChangedFacts {
  const pieces = rows.map(({ values, tables }) => ({
    values,
    tables: Object.fromEntries(
      Object.entries(tables).map(([table, cells]) => [table, new Uint32Array(cells)]),
    ),
  }));
  return {
    ...changes,
    facts: mergeFacts(pieces),
    rowCount: pieces.reduce((sum, one) => sum + allRowsOf(one), 0),
  };
}
