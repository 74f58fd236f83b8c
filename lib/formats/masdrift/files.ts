import { familyKeysOf } from '@/lib/formats/families';

export const FORMAT = 'masdrift';

export const familyOfCase = familyKeysOf(FORMAT);

/** Known by name alone: a half-written trace or a smoke test looks like any result. */
export function isWorkingFile(path: string): boolean {
  return /(^|\/)smoke\/|(\.tmp|\.checkpoint\.jsonl|\.progress\.json|(^|\/)state\.json)(\.gz)?$/.test(path);
}
