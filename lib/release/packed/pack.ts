import { ANALYSIS_VERSION } from '@/lib/sql/facts/passes';
import { SearchPacker } from '@/lib/search/index/packed';
import type { Batch } from '@/lib/release/ingest/batches';
import type { About } from './about';
import { storeByContent, type WriteFile } from '@/lib/io/data-files';
import { type Manifest, writeManifest } from './manifest';
import { DocumentsPacker } from './packed-documents';
import { FactsPacker } from './packed-facts';
import { packFindings } from './packed-findings';

/** Writes a release: its documents, its facts, its search index and, last, the manifest that names them. */
export async function packRelease(
  about: About,
  batches: AsyncIterable<Batch> | Iterable<Batch>,
  write: WriteFile,
): Promise<Manifest> {
  const store = storeByContent(write);
  const [documents, facts, search] = [
    new DocumentsPacker(store),
    new FactsPacker(store),
    new SearchPacker(store),
  ];
  const formats = new Set<string>();
  const unmatched: Batch['unmatched'][] = [];
  let run_count = 0;
  for await (const batch of batches) {
    run_count += batch.runs.length;
    for (const { format } of batch.runs) formats.add(format);
    unmatched.push(batch.unmatched);
    await Promise.all([documents.add(batch), facts.add(batch), search.add(batch)]);
  }
  // The index gives its memory back before the facts need theirs.
  const root = await search.finish();
  await packFindings(unmatched.flat(), store);
  const contents = {
    analysis_version: ANALYSIS_VERSION,
    run_count,
    row_count: facts.rowCount,
    formats: [...formats].sort(),
    facts: await facts.finish(),
    documents: documents.files,
    search: root,
  };
  return writeManifest(about, contents, write);
}
