import { announcing } from './changes';
import { type ClaimsFile, database, keysUnder } from './database';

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
