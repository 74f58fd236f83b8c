import { sha256 } from '@noble/hashes/sha2';
import { bytesToHex } from '@noble/hashes/utils';

export type Json =
  string | number | boolean | null | readonly Json[] | { readonly [key: string]: Json | undefined };

/** What is about to be done. Every field is part of the digest, so include all that changes the effect. */
export interface Action {
  readonly operation: string;
  readonly resource: string;
  readonly amount?: number;
  readonly destination?: string;
  readonly [parameter: string]: Json | undefined;
}

const MAX_DEPTH = 32;
const UTF8 = new TextEncoder();

/** The SHA-256 of the action as canonical JSON. Throws on a value that JSON would silently change or drop. */
export function actionDigest(action: Action): string {
  return bytesToHex(sha256(UTF8.encode(canonical(action, 0))));
}

/** A private copy, so that every check sees the same action whatever happens to the original meanwhile. */
export function copyOfAction(action: Action): Action {
  const copy = JSON.parse(canonical(action, 0)) as Action;
  // A model can put ['o-77'] where an id belongs, and a policy's lookup would coerce it.
  if (!isName(copy.operation) || !isName(copy.resource)) {
    throw new TypeError('An action needs an operation and a resource, both strings.');
  }
  if (copy.amount !== undefined && typeof copy.amount !== 'number')
    throw new TypeError('An amount is a number.');
  if (copy.destination !== undefined && !isName(copy.destination))
    throw new TypeError('A destination is a string.');
  return copy;
}

export function isName(value: unknown): value is string {
  return typeof value === 'string' && value !== '';
}

function canonical(value: unknown, depth: number): string {
  if (value === null || typeof value === 'string' || typeof value === 'boolean' || Number.isFinite(value)) {
    return JSON.stringify(value);
  }
  if (depth >= MAX_DEPTH) throw new TypeError(`An action nests at most ${MAX_DEPTH} deep.`);
  if (Array.isArray(value)) return `[${Array.from(value, (item) => canonical(item, depth + 1)).join(',')}]`;
  if (!isPlainObject(value))
    throw new TypeError(`An action holds only JSON values, and this ${typeof value} is none.`);

  const members = Object.entries(value)
    .filter(([, member]) => member !== undefined)
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([key, member]) => `${JSON.stringify(key)}:${canonical(member, depth + 1)}`);
  return `{${members.join(',')}}`;
}

/** Inherited, hidden and symbol-keyed fields would reach a service without being in the digest. */
function isPlainObject(value: unknown): value is Record<string, unknown> {
  return (
    typeof value === 'object' &&
    value !== null &&
    [Object.prototype, null].includes(Object.getPrototypeOf(value) as object | null) &&
    Reflect.ownKeys(value).length === Object.keys(value).length
  );
}
