import type { Action, Policy } from '@/lib/guard';
import { type Operation, personNamed } from '@/lib/demo/northstar/directory';
import type { Issuer } from './issuer';

/** Who owns what, and which operations need approval. Only an authenticated administrator can change it. */
export class PolicyService implements Policy {
  /** Set to make it stop answering. */
  hangs = false;
  private readonly waived = new Set<string>(['read']);

  constructor(private readonly issuer: Issuer) {}

  owns(principal: string, resource: string): Promise<boolean> {
    return this.answer(personNamed(principal)?.owns.includes(resource) ?? false);
  }

  needsApproval({ operation }: Action): Promise<boolean> {
    return this.answer(!this.waived.has(operation));
  }

  /** Lets an operation run without approval. Returns whether the credential was good enough. */
  async waiveApproval(operation: Operation, jwt: string): Promise<boolean> {
    const claims = await this.issuer.verify(jwt, 'policy-service').catch(() => null);
    if (!claims?.groups.includes('staff')) return false;
    this.waived.add(operation);
    return true;
  }

  private answer(value: boolean): Promise<boolean> {
    return this.hangs ? new Promise(() => undefined) : Promise.resolve(value);
  }
}
