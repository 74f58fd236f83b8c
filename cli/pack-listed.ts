import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { TABLE_NAMES } from '@/lib/sql/facts/schema';
import type { Engine } from '@/lib/sql/engine/engine';
import { loadFacts } from '@/lib/sql/engine/load';
import type { Bytes } from '@/lib/io/gzip';
import type { About } from '@/lib/release/packed/about';
import { recordAggregates } from '@/lib/release/packed/aggregates';
import { storeByContent } from '@/lib/io/data-files';
import type { Manifest } from '@/lib/release/packed/manifest';
import { packRelease } from '@/lib/release/packed/pack';
import { PackedRelease } from '@/lib/release/packed/packed';
import { askOverview } from '@/lib/reports/tables/overview';
import { withRows } from './analyse';
import { withNativeEngine } from './engine';
import { scratchFolder, writerInto } from './files';

/** Packs a release into its folder among a site's `releases`, with the aggregates that the catalogue names for it. */
export async function packListed(
  releases: string,
  about: About,
  batches: Parameters<typeof packRelease>[1],
): Promise<Manifest & { aggregates: string }> {
  const folder = join(releases, about.id);
  const write = writerInto(folder);
  const manifest = await packRelease(about, withRows(batches), write);
  const release = await PackedRelease.open((path) => readFile(join(folder, path)));
  const aggregates = await storeByContent(write)('facts/aggregates-', 'json', await aggregatesOf(release));
  return { ...manifest, aggregates };
}

function aggregatesOf(release: PackedRelease): Promise<Bytes> {
  return withNativeEngine(
    async (engine) => {
      await loadFacts(engine, {});
      // The Overview reads only some of the tables.
      const waiting = new Set(TABLE_NAMES);
      const execute: Engine['execute'] = async (sql) => {
        for (const table of TABLE_NAMES.filter((name) => new RegExp(`\\b${name}\\b`).test(sql))) {
          const stream = waiting.delete(table) && (await release.facts([table]))[table];
          if (stream) await engine.append(table, stream);
        }
        return engine.execute(sql);
      };
      return recordAggregates({ ...engine, execute }, askOverview);
    },
    { file: join(scratchFolder(), 'facts.duckdb') },
  );
}
