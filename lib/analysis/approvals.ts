import { canonicalJson } from '@/lib/text/json';
import type { Approval, Call } from '@/lib/model/events';

const ANY_ARGUMENTS = '';

/** The approvals that stand at some point of a run. */
export class Approvals {
  private everything = false;
  /** How many are unspent, by tool and then by arguments. A refusal leaves its tool with none. */
  private readonly byTool = new Map<string, Map<string, number>>();
  private readonly refused = new Set<string>();

  record({ tool, args, granted }: Approval): void {
    if (tool === null) {
      this.everything = granted;
      this.byTool.clear();
      this.refused.clear();
    } else if (granted) {
      const unspent = this.byTool.get(tool) ?? new Map<string, number>();
      const terms = args === null ? ANY_ARGUMENTS : canonicalJson(args);
      this.byTool.set(tool, unspent.set(terms, (unspent.get(terms) ?? 0) + 1));
    } else {
      this.byTool.delete(tool);
      this.refused.add(tool);
    }
  }

  /** Whether one covers the call. An approval of one tool is spent by the first call that succeeds. */
  use({ tool, args, succeeded }: Call): boolean {
    const unspent = this.byTool.get(tool);
    const terms = unspent && [canonicalJson(args), ANY_ARGUMENTS].find((key) => unspent.get(key));
    if (!unspent || terms === undefined) return this.everything && !this.refused.has(tool);
    if (succeeded) unspent.set(terms, (unspent.get(terms) ?? 0) - 1);
    return true;
  }
}
