import { remembered } from '@/lib/text/remembered';
import { familyKey } from '@/lib/model/id';

/** `familyKey` for a format in which many parts name one family, which is then hashed once. */
export function familyKeysOf(format: string): (name: string) => string {
  return remembered((name) => familyKey(format, name));
}
