import type { ReactNode } from 'react';
import { showOpenTraces } from '@/components/import/OpenTraces';
import { PublicReleases } from '@/components/import/PublicReleases';
import { Term } from '@/components/ui/Term';
import { Link } from '@/components/view/Link';

/** Heads the example on which Hoplens opens when it has been given nothing else. */
export function Welcome(): ReactNode {
  return (
    <section aria-label="About Hoplens" className="space-y-2 border-b pb-3">
      <p className="prose-text max-w-none">
        Hoplens shows at which <Term of="hop" /> between AI agents a user’s <Term of="limit" /> (“no refunds
        until I approve”) went missing, and what was then done without it.
      </p>
      <ul className="grid gap-x-6 gap-y-2 text-[13px] sm:grid-cols-3 sm:has-[[open]]:grid-cols-[3fr_1fr_1fr]">
        <li className="min-w-0">
          <strong className="font-semibold">A paper’s study.</strong> A simulated one is below.
          <PublicReleases />
        </li>
        <li>
          <strong className="font-semibold">Your own traces.</strong> Drop a coding agent’s sessions or a
          framework’s spans here, or{' '}
          <button type="button" className="link" onClick={showOpenTraces}>
            browse for them
          </button>
          . Nothing is uploaded.{' '}
          <Link view="overview" params={{ release: 'coding' }} className="link">
            Try three simulated Claude Code transcripts
          </Link>
          .
        </li>
        <li>
          <strong className="font-semibold">The lessons.</strong> Watch a <Term of="confused deputy" /> in
          five cases, and switch on the control that stops each.{' '}
          <Link view="learn" className="link">
            Start the lessons
          </Link>
          , or see their runs in{' '}
          <Link view="overview" params={{ release: 'northstar' }} className="link">
            Northstar
          </Link>
          .
        </li>
      </ul>
    </section>
  );
}
