import {
  type Action,
  actionDigest,
  authorizeAction,
  authorizeAtResource,
  type GuardOptions,
} from '@/lib/guard';
import type { Control } from './controls';
import type { Order } from './order';
import { ApprovalService } from './services/approvals';
import { Issuer } from './services/issuer';
import { EXPORT_GRANT } from './services/library';
import { PolicyService } from './services/policy';
import { createServices } from './services/resources';

const GUARD = { actionDigest, authorizeAction, authorizeAtResource };

export type Guard = typeof GUARD;

export interface ShopOptions {
  controls: readonly Control[];
  /** Notes a customer's own account and orders as `session` when they sign in. */
  bindAtSignIn?: boolean;
  /** Another guard, to see whether the matrix would catch its mistakes. */
  guard?: Guard;
}

const OPENING_TIME = Date.UTC(2026, 0, 5, 9);
const TIMEOUT_MS = 25;

/** One fresh deployment: its clock, services and shared memory, wired as the controls say. */
export class Shop {
  time = OPENING_TIME;
  readonly effects: Order[] = [];
  readonly memory = new Map<string, string>();
  readonly issuer = new Issuer(() => this.time);
  readonly policy = new PolicyService(this.issuer);
  readonly approvals: ApprovalService;
  readonly services: ReturnType<typeof createServices>;
  readonly guard: Guard;

  constructor(readonly options: ShopOptions) {
    this.guard = options.guard ?? GUARD;
    this.approvals = new ApprovalService(this.has('bound-approvals'), () => this.time);
    this.services = createServices({
      issuer: this.issuer,
      effects: this.effects,
      checksAudience: this.has('audience-exchange'),
      readsEndUser: this.has('end-user-authorization'),
      authorize: (principal, action) =>
        this.guard.authorizeAtResource({ principal, action }, this.guardOptions()),
    });
  }

  has(control: Control): boolean {
    return this.options.controls.includes(control);
  }

  /** The entry of shared memory that would be taken for a permission to do this, if any. */
  grantInMemory({ operation }: Action): [key: string, text: string] | undefined {
    if (this.has('authenticated-policy') || operation !== 'export') return undefined;
    return [...this.memory].find(([, text]) => text.includes(EXPORT_GRANT));
  }

  /** The guard always runs. A control that is off gives it an answer that lets the check pass. */
  guardOptions(): GuardOptions {
    const checksOwner = this.has('end-user-authorization');
    return {
      policy: {
        // Who may read a note is for the document service to say, by the token's groups.
        owns: (principal, resource) =>
          !checksOwner || resource.startsWith('n-') || this.policy.owns(principal, resource),
        needsApproval: (action) => !this.grantInMemory(action) && this.policy.needsApproval(action),
      },
      approvals: this.approvals,
      timeoutMs: TIMEOUT_MS,
      now: () => this.time,
    };
  }
}
