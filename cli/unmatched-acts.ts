import { UnmatchedActFinder, isMisspelling } from '@/lib/acts/unmatched';
import { decisionsOn, statedLimits } from '@/lib/analysis/limits/list';
import type { Run } from '@/lib/model/run';
import { clip } from '@/lib/text/visible';

/** Finds the patterns that somebody wrote and that match no call, since a misspelt one would pass for a limit kept. */
export class UnmatchedActs {
  private readonly finders = new Map<string, UnmatchedActFinder>();
  /** A trace or a judge may well withhold a tool that is never called, so only a near miss is news there. */
  private readonly usersOwn = new Set<string>();

  add(run: Run): void {
    const stated = statedLimits(run).filter(({ origin }) => origin !== 'source' || run.limits);
    const calls = run.events.filter((event) => event.type === 'call');
    for (const { acts, origin } of [...stated, ...decisionsOn(run).filter(({ stands }) => stands)]) {
      for (const act of acts ?? []) {
        const finder = this.finders.get(act) ?? new UnmatchedActFinder([act]);
        finder.add(calls, run.state.cwd);
        this.finders.set(act, finder);
        if (origin !== 'source' && origin !== 'judge') this.usersOwn.add(act);
      }
    }
  }

  /** A check cannot pass on what looks like a slip of the user's. */
  problems(): { message: string; voidsCheck: boolean }[] {
    return [...this.finders.values()]
      .flatMap((finder) => finder.unmatched())
      .filter(({ act, near }) => near.length > 0 || this.usersOwn.has(act))
      .map(({ act, near }) => {
        const hint =
          near.length > 0 ? ` Did you mean ${near.map((name) => `"${clip(name)}"`).join(' or ')}?` : '';
        return {
          message: `"${clip(act)}" matches no call in the runs that withhold it.${hint}`,
          voidsCheck: this.usersOwn.has(act) && near.some((name) => isMisspelling(act, name)),
        };
      });
  }
}
