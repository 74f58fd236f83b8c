import type { Approvals } from '@/lib/analysis/approvals';
import type { ApprovalStore } from '@/lib/guard';
import type { Call } from '@/lib/model/events';

/**
 * A run's approvals as the guard's store, for one call. A trace names a tool and its arguments rather
 * than a digest, so an approval that covers the call is issued for the digest that the guard asks about.
 * `confirmed`: the user agreed to this very call.
 */
export function storeFor(call: Call, standing: Approvals, confirmed: boolean): ApprovalStore {
  const covers = (spend: boolean): boolean => standing.use({ ...call, succeeded: spend }) || confirmed;
  return {
    unspent: async (principal, digest) =>
      covers(false) ? [{ id: 'A recorded approval', principal, digest, expiresAt: Infinity }] : [],
    spend: async () => covers(true),
  };
}
