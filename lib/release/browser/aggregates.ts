import type { Engine } from '@/lib/sql/engine/engine';
import { replayAggregates } from '@/lib/release/packed/aggregates';
import { joiningPieces } from '@/lib/io/data-files';
import { fetchBytes } from './fetch-bytes';
import type { Release } from './releases';

/** Where a release's aggregates are, unless it has none or the user has laid imports over it. */
export function aggregatesUrl({ packed, imports }: Release): string | null {
  return packed?.aggregates && imports.length === 0 ? packed.url + packed.aggregates : null;
}

export async function openAggregates(url: string): Promise<Engine> {
  return replayAggregates(await joiningPieces(fetchBytes)(url));
}
