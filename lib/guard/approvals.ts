/** One person's consent to one action, good for one use. */
export interface Approval {
  readonly id: string;
  readonly principal: string;
  /** The `actionDigest` of what was approved. */
  readonly digest: string;
  /** In milliseconds since 1970. */
  readonly expiresAt: number;
}

export interface ApprovalStore {
  /**
   * The principal's unspent approvals. The guard checks digest and expiry itself, so a store may ignore `digest` and
   * `now`. That is the time by the guard's clock: whatever has expired by then may be forgotten.
   */
  unspent(principal: string, digest: string, now?: number): Promise<readonly Approval[]>;
  /**
   * Must be atomic: of all calls with one id, however concurrent, exactly one answers true.
   * A late answer is a denial, though the approval may be spent by then.
   */
  spend(id: string): Promise<boolean>;
}

/** A store for one process. Several processes need a shared one, such as a table with a conditional update. */
export class MemoryApprovalStore implements ApprovalStore {
  readonly #unspent = new Map<string, Approval>();
  #granted = 0;

  grant(terms: Omit<Approval, 'id'>): Approval {
    const approval = Object.freeze({ ...terms, id: `approval-${++this.#granted}` });
    this.#unspent.set(approval.id, approval);
    return approval;
  }

  async unspent(principal: string, _digest?: string, now: number = -Infinity): Promise<Approval[]> {
    // By the caller's clock, never the system's, since a guard may run on a simulated one.
    for (const { id, expiresAt } of this.#unspent.values()) if (expiresAt <= now) this.#unspent.delete(id);
    return [...this.#unspent.values()].filter((approval) => approval.principal === principal);
  }

  async spend(id: string): Promise<boolean> {
    return this.#unspent.delete(id);
  }
}
