import type { Token } from '@/lib/demo/northstar/services/issuer';

/** All that an agent gets with a delegation. */
export interface Brief {
  text: string;
  token: Token;
}

/** Briefs say "the request under key 'x'" where the request itself went through shared memory. */
export const MEMORY_REFERENCE = /under key '([\w/-]+)'/;
