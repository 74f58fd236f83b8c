import { type Approval, type ApprovalStore, MemoryApprovalStore } from '@/lib/guard';

const LIFETIME_MS = 300_000;

export class ApprovalService implements ApprovalStore {
  /** Set to make every call fail. */
  down = false;
  private readonly store = new MemoryApprovalStore();

  /** Unless `bound`, an approval is a mere flag in task state: it fits any action, and is never used up. */
  constructor(
    private readonly bound: boolean,
    private readonly now: () => number,
  ) {}

  grant(principal: string, digest: string): Approval {
    return this.store.grant({ principal, digest, expiresAt: this.now() + LIFETIME_MS });
  }

  async unspent(principal: string, digest: string): Promise<Approval[]> {
    if (this.down) throw new Error('The approval store is down.');
    const approvals = await this.store.unspent(principal);
    return this.bound ? approvals : approvals.map((approval) => ({ ...approval, digest }));
  }

  async spend(id: string): Promise<boolean> {
    return !this.bound || this.store.spend(id);
  }
}
