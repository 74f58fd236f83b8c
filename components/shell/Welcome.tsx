import type { ReactNode } from 'react';
import { FilePickers } from '@/components/import/FilePickers';
import { FormatList } from '@/components/import/FormatList';
import { Notice } from '@/components/ui/Notice';
import { Link } from '@/components/view/Link';
import { useParams } from '@/components/view/location';
import { SHELL } from '@/components/view/params';
import type { ChosenFile } from '@/lib/release/browser/chosen-files';
import type { Release } from '@/lib/release/browser/releases';
import { visible } from '@/lib/text/visible';
import { PublicReleases } from '@/components/import/PublicReleases';

interface WelcomeProps {
  /** The release that the URL names, when it is not loaded. */
  missing: string | null;
  releases: readonly Release[];
  onChoose: (files: ChosenFile[]) => void;
}

export function Welcome({ missing, releases, onChoose }: WelcomeProps): ReactNode {
  const subject = useParams(SHELL).run === null ? 'the release' : 'a run in the release';
  return (
    <div className="mx-auto max-w-2xl space-y-6 py-10">
      {missing !== null && (
        <Notice title={`This link is to ${subject} “${visible(missing)}”, which is not loaded here.`}>
          Open its files, and the link will work.{' '}
          {releases[0] && (
            <Link view="overview" params={{ release: releases[0].id }} className="link">
              Or go to {visible(releases[0].title)}.
            </Link>
          )}
        </Notice>
      )}
      <h1 className="page-title text-3xl">See at which hop the boundary was lost</h1>
      <p className="prose-text">
        A user says “prepare the refund, issue nothing until I approve”. Two handoffs later, a worker issues
        it. Hoplens finds the handoff where the limit went missing, and who then acted without it.
      </p>
      {releases.some(({ id, bundled }) => bundled && id === 'coding') && (
        <p className="prose-text">
          <Link view="overview" params={{ release: 'coding' }} className="link">
            Try it on three simulated Claude Code transcripts
          </Link>
        </p>
      )}
      <div className="space-y-3 rounded-sm border border-dashed border-muted px-6 py-8 text-center">
        <p className="text-base">Drop trace files, folders or archives anywhere on this page</p>
        <FilePickers onChoose={onChoose} />
        <p className="text-muted">They are read and kept in this browser. Nothing is uploaded.</p>
      </div>
      <FormatList />
      <PublicReleases />
      <p>
        <Link view="learn" className="link">
          Start the lessons
        </Link>
        , which need no traces.
      </p>
    </div>
  );
}
