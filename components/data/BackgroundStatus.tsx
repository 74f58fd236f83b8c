import { skipToken, useQuery } from '@tanstack/react-query';
import { type ReactNode, useSyncExternalStore } from 'react';
import { IndexStatus } from '@/components/search/IndexStatus';
import { ErrorText, TryAgain } from '@/components/ui/Notice';
import { finishPasses } from '@/lib/release/browser/passes';
import { type BackgroundTask, backgroundTasks, onBackgroundTasks } from '@/lib/release/browser/progress';
import type { Release } from '@/lib/release/browser/releases';
import { formatPercent } from '@/lib/text/numbers';
import { useRelease } from './release';

const DOING: Record<BackgroundTask['kind'], string> = {
  assembling: 'Updating the stored runs for this Hoplens…',
  passes: 'Analysing statuses, provenance and replay…',
  work: 'Applying your labels and policies…',
};

const CHIP = 'm-0 rounded-sm border bg-page px-2.5 py-1';

/** Whether the current release's passes are under way. */
export function useIsAnalysing(): boolean {
  const { id } = useRelease();
  return useSyncExternalStore(onBackgroundTasks, () =>
    backgroundTasks().some(({ release, kind }) => release === id && kind === 'passes'),
  );
}

/** Keeps the current release's passes and index going, and says how far they are. */
export function BackgroundStatus({ release }: { release: Release | null }): ReactNode {
  const tasks = useSyncExternalStore(onBackgroundTasks, backgroundTasks).filter(
    (task) => task.release === release?.id,
  );
  const { error, isLoading } = useQuery({
    queryKey: ['passes', release?.version],
    // For a site's reader no worker starts here.
    queryFn: release?.imports.length ? () => finishPasses(release).then(() => null) : skipToken,
    gcTime: 0,
  });

  return (
    <div className="pointer-events-none fixed right-3 bottom-3 z-20 m-0 flex max-w-[min(26rem,90vw)] flex-col items-end gap-1 text-xs wrap-anywhere print:hidden">
      <div
        role="status"
        data-passes={error ? 'failed' : isLoading ? 'running' : 'done'}
        className="space-y-1"
      >
        {tasks.map(({ kind, share }, at) => (
          <p key={at} className={CHIP}>
            {DOING[kind]} <span aria-hidden>{formatPercent(share, 0)}</span>
          </p>
        ))}
        {error && (
          <p className={`${CHIP} pointer-events-auto`}>
            <span className="text-alarm">The analysis failed.</span> <ErrorText error={error} /> <TryAgain />
          </p>
        )}
      </div>
      <IndexStatus release={release} className={CHIP} />
    </div>
  );
}
