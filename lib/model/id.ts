import { sha256 } from '@noble/hashes/sha2';
import { bytesToHex } from '@noble/hashes/utils';

const FAMILY_SEPARATOR = '~';
const UTF8 = new TextEncoder();
/** Many times faster. A browser's own hash has to be awaited. */
const nodeCrypto = globalThis.process?.getBuiltinModule?.('node:crypto');

/** The first `length` hex digits of the SHA-256 of a text or of bytes. */
export function digest(content: string | Uint8Array, length: number): string {
  const hex =
    nodeCrypto?.createHash('sha256').update(content).digest('hex') ??
    bytesToHex(sha256(typeof content === 'string' ? UTF8.encode(content) : content));
  return hex.slice(0, length);
}

/**
 * A family is a set of parts that must be seen together to be assembled, such as all of one task's
 * traces and verdicts.
 */
export function familyKey(format: string, name: string): string {
  return digest(JSON.stringify([format, name]), 6);
}

/**
 * A run's id begins with its family, so the id alone says where the run is stored.
 * Links and labels hang on ids: what goes into one must never change.
 */
export function runId(family: string, identity: unknown): string {
  return family + FAMILY_SEPARATOR + digest(JSON.stringify(identity), 14);
}

/** An id that Hoplens did not make is usually a family of its own. */
export function familyOfRun(id: string): string {
  const end = id.indexOf(FAMILY_SEPARATOR);
  return end > 0 ? id.slice(0, end) : id;
}
