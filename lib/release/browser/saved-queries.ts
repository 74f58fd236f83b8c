import { announcing } from './changes';
import { database, keysUnder, type SavedQuery } from './database';

export async function listSavedQueries(): Promise<SavedQuery[]> {
  return (await (await database()).getAll('work', keysUnder('query'))) as SavedQuery[];
}

export function saveQuery(query: SavedQuery): Promise<unknown> {
  return announcing(async () => (await database()).put('work', query, ['query', query.name]));
}

export function deleteQuery(name: string): Promise<void> {
  return announcing(async () => (await database()).delete('work', ['query', name]));
}
