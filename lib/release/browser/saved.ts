import { announcing } from './changes';
import { type ClaimsFile, database, keysUnder, type ReleaseName, type SavedQuery } from './database';

export async function listSavedQueries(): Promise<SavedQuery[]> {
  return (await (await database()).getAll('work', keysUnder('query'))) as SavedQuery[];
}

export function saveQuery(query: SavedQuery): Promise<unknown> {
  return announcing(async () => (await database()).put('work', query, ['query', query.name]));
}

export function deleteQuery(name: string): Promise<void> {
  return announcing(async () => (await database()).delete('work', ['query', name]));
}

export async function listClaimsFiles(): Promise<ClaimsFile[]> {
  return (await (await database()).getAll('work', keysUnder('claims'))) as ClaimsFile[];
}

/** Replaces a file of the same name, which is how a corrected one is checked again. */
export function saveClaimsFile(file: ClaimsFile): Promise<unknown> {
  return announcing(async () => (await database()).put('work', file, ['claims', file.name]));
}

export function removeClaimsFile(name: string): Promise<void> {
  return announcing(async () => (await database()).delete('work', ['claims', name]));
}

export async function listReleaseNames(): Promise<ReleaseName[]> {
  return (await (await database()).getAll('work', keysUnder('title'))) as ReleaseName[];
}

export function saveReleaseName(name: ReleaseName): Promise<unknown> {
  return announcing(async () => (await database()).put('work', name, ['title', name.release]));
}

export function removeReleaseName(release: string): Promise<void> {
  return announcing(async () => (await database()).delete('work', ['title', release]));
}
