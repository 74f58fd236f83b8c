import { useQuery, useQueryClient } from '@tanstack/react-query';
import { type ReactNode, useEffect, useState } from 'react';
import { BackgroundStatus } from '@/components/data/BackgroundStatus';
import { ReleaseContext } from '@/components/data/release';
import { useIdle } from '@/components/data/useIdle';
import { DropZone } from '@/components/import/DropZone';
import { ImportStatus } from '@/components/import/ImportStatus';
import { OpenTraces } from '@/components/import/OpenTraces';
import { useImport } from '@/components/import/useImport';
import { KeyList } from '@/components/keys/KeyList';
import { SaveFailure, UnexportedReminder } from '@/components/review/files/LabelFiles';
import { lazyComponent, preloadCode } from '@/components/ui/lazy';
import { Loading, Notice, TryAgain } from '@/components/ui/Notice';
import { setParams, useParams } from '@/components/view/location';
import { SHELL } from '@/components/view/params';
import { listReleases, type Release } from '@/lib/release/browser/releases';
import { startRunReader } from '@/lib/release/browser/run-reader';
import { focusMain, useFocusOnArrival } from '@/components/view/focus';
import { Navigation } from './Navigation';
import { ReleaseSwitcher } from './ReleaseSwitcher';
import { Screen } from './Screen';
import { StorageWarning } from './StorageWarning';
import { Welcome } from './Welcome';

const LiveBadge = lazyComponent(async () => (await import('@/components/live/LiveBadge')).LiveBadge, {
  optional: true,
});
const Announcements = lazyComponent(
  async () => (await import('@/components/live/Announcements')).Announcements,
  { optional: true },
);

export function Shell(): ReactNode {
  const { release: wanted, view } = useParams(SHELL);
  const { data, refetch } = useQuery({ queryKey: ['store', 'releases'], queryFn: listReleases });
  // A dropped run is shown while its release is still being stored.
  const [unstored, setUnstored] = useState<Release | null>(null);
  const listed = data?.releases ?? [];
  const releases = unstored && listed.every(({ id }) => id !== unstored.id) ? [...listed, unstored] : listed;
  const release = (wanted === null ? releases[0] : releases.find(({ id }) => id === wanted)) ?? null;
  const importing = useImport(release, setUnstored);
  useFocusOnArrival(data ? view : null);

  // Any link copied from here on names its release.
  useEffect(() => {
    if (wanted === null && release) setParams({ release: release.id }, { replace: true });
  }, [wanted, release]);

  return (
    <>
      <a
        href="#main"
        className="button fixed top-1.5 left-4 z-50 bg-page not-focus:sr-only"
        onClick={(event) => {
          // The address holds the view and nothing else.
          event.preventDefault();
          focusMain();
        }}
      >
        Skip to content
      </a>
      <header className="flex min-h-11 flex-wrap items-center gap-x-5 gap-y-1 border-b px-4 py-1 md:px-6 print:hidden">
        <span className="font-serif text-lg font-semibold">Hoplens</span>
        <Navigation />
        <div className="flex min-w-0 flex-wrap items-center gap-x-3 gap-y-1 sm:ml-auto xl:flex-1 xl:flex-nowrap xl:justify-end max-sm:[&_select]:max-w-40 [&>button]:shrink-0 [&>span]:min-w-0">
          {release?.packed?.live && <LiveBadge key={release.id} release={release} />}
          <UnexportedReminder />
          <StorageWarning />
          {releases.length > 0 && <ReleaseSwitcher releases={releases} current={release} />}
          <OpenTraces release={release} importing={importing} />
          <KeyList />
        </div>
      </header>
      <DropZone release={release} onDrop={importing.start} />
      <main
        id="main"
        tabIndex={-1}
        className="mx-auto max-w-[1600px] space-y-3 px-4 pt-3 pb-6 outline-none md:px-6"
      >
        <ReleaseContext value={release}>
          <ImportStatus importing={importing} />
        </ReleaseContext>
        {data && <BackgroundStatus release={release} />}
        <SaveFailure />
        {data?.problems.map((problem) => (
          <Notice key={problem} tone="error" title="Some releases could not be listed.">
            {problem} <TryAgain first={refetch} />
          </Notice>
        ))}
        {!data && <Loading>Loading…</Loading>}
        {data && (
          <ReleaseContext key={release?.id} value={release}>
            {release && <Preloader />}
            {release && <Republished release={release} />}
            {release?.packed?.live && <Announcements />}
            <Screen
              release={release}
              withoutRelease={<Welcome missing={wanted} releases={releases} onChoose={importing.start} />}
            />
          </ReleaseContext>
        )}
      </main>
    </>
  );
}

/** The run worker and the Run screen's forms can load while the reader looks around. */
function Preloader(): ReactNode {
  const client = useQueryClient();
  const idle = useIdle();
  useEffect(() => {
    if (!idle) return;
    startRunReader();
    preloadCode(client);
  }, [idle, client]);
  return null;
}

/** Says so when the release on screen has been replaced by another version of itself. */
function Republished({ release }: { release: Release }): ReactNode {
  const revision = release.packed?.revision;
  const [opened] = useState(revision);
  if (revision === opened) return null;
  return (
    <Notice title="This release was published again while the page was open.">
      The page now shows the new version.
    </Notice>
  );
}
