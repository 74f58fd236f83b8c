import * as z from 'zod';
import { type FamilyFinding, partOfFinding } from '@/lib/formats/assemble-findings';
import type { Part, Problem } from '@/lib/formats/importer';
import type { SourceFile } from '@/lib/formats/source';
import { gunzipJson, gzipLines } from '@/lib/io/gzip';
import { RELEASE_FORMAT_VERSION, RUNS_FOLDER } from '@/lib/model/release';
import type { StoreFile } from '@/lib/io/data-files';

const fileSchema = z.object({
  hoplens_release: z.literal(RELEASE_FORMAT_VERSION),
  findings: z.array(z.object({ family: z.string(), code: z.string(), message: z.string() })),
});

/**
 * Keeps the findings that belong to no run beside the runs, for when the release is read as a PATH.
 * The records that they are about stay out: those may tell of traces that the author left out on purpose.
 */
export async function packFindings(findings: readonly FamilyFinding[], store: StoreFile): Promise<void> {
  if (findings.length === 0) return;
  const content = fileSchema.parse({ hoplens_release: RELEASE_FORMAT_VERSION, findings });
  await store(`${RUNS_FOLDER}findings-`, 'json', await gzipLines([JSON.stringify(content)]));
}

export function holdsFindings({ path }: Pick<SourceFile, 'path'>): boolean {
  return /(^|\/)runs\/findings-[0-9a-f]{16}\.json\.gz$/.test(path);
}

export async function readFindings(file: SourceFile): Promise<(Part | Problem)[]> {
  try {
    const bytes = new Uint8Array(await new Response(file.stream()).arrayBuffer());
    const { findings } = fileSchema.parse(await gunzipJson(bytes));
    return findings.map((finding) => partOfFinding({ ...finding, seq: null }, file.path));
  } catch {
    return [{ file: file.path, reason: "a release's findings that are damaged, or from a newer Hoplens" }];
  }
}
