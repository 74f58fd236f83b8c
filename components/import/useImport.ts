import {
  skipToken,
  useMutation,
  useQuery,
  useQueryClient,
  type UseMutationResult,
} from '@tanstack/react-query';
import { useEffect, useEffectEvent, useRef } from 'react';
import { changedHref, navigate, setParams, useParams } from '@/components/view/location';
import { runImport } from '@/lib/store/browser/client';
import { warmUp } from '@/lib/store/browser/coordinator';
import { type ChosenFile, isOneFile } from '@/lib/store/browser/chosen-files';
import type { ImportReport } from '@/lib/store/browser/import-files';
import type { Release } from '@/lib/store/browser/releases';
import { startRunReader } from '@/lib/store/browser/run-reader';
import type { Progress } from '@/lib/store/ingest/intake';
import { queuedTarget } from './queued-target';

interface Request {
  files: ChosenFile[] | Promise<ChosenFile[]>;
  asNewRelease: boolean;
}

export interface Importing {
  latest: UseMutationResult<ImportReport, Error, Request>;
  start: (files: Request['files'], options?: { asNewRelease: boolean }) => void;
  cancel: () => void;
}

const STARTING: Progress = { stage: 'reading', share: 0 };
const PROGRESS = ['import progress'];

/** Apart from `useImport`, so that each step draws the bar again and not the whole page. */
export function useImportProgress(): Progress {
  return useQuery<Progress>({ queryKey: PROGRESS, queryFn: skipToken }).data ?? STARTING;
}

/** Imports into the current release, one drop after another, and then shows the release that got the files. */
export function useImport(release: Release | null): Importing {
  const client = useQueryClient();
  const setProgress = (progress: Progress): void => void client.setQueryData(PROGRESS, progress);
  const cancelling = useRef(new AbortController());
  // A drop made while another is being read waits for it.
  const previous = useRef<Promise<ImportReport | null> | null>(null);

  const latest = useMutation({
    async mutationFn({ files, asNewRelease }: Request): Promise<ImportReport> {
      const { signal } = cancelling.current;
      const waitingFor = previous.current;
      const work = (async () => {
        const current = queuedTarget((await waitingFor)?.releaseId ?? null, release);
        const chosen = await files;
        signal.throwIfAborted();
        setProgress(STARTING);
        // One file may be one run, which will then be opened.
        if (isOneFile(chosen)) startRunReader();
        return runImport(chosen, asNewRelease ? null : current, { signal, onProgress: setProgress });
      })();
      const settled = work.catch(() => null);
      previous.current = settled;
      warmUp();
      return work.finally(() => {
        if (previous.current === settled) previous.current = null;
      });
    },
    async onSuccess({ releaseId, onlyRun }) {
      await client.invalidateQueries({ queryKey: ['store'] });
      if (releaseId === null || releaseId === release?.id) return;
      // With no release open, the URL may be a link that was waiting for these files.
      if (!release) return setParams({ release: releaseId });
      const run = onlyRun === null ? {} : { view: 'run', run: onlyRun };
      navigate(changedHref(new URLSearchParams(), { release: releaseId, ...run }));
    },
  });

  // A report has been read once the user moves on to another screen.
  const view = useParams().get('view');
  const dismissReport = useEffectEvent(() => {
    const landing = latest.data?.onlyRun ? 'run' : null;
    if (latest.isSuccess && view !== landing) latest.reset();
  });
  useEffect(() => void dismissReport(), [view]);

  return {
    latest,
    start: (files, options) => latest.mutate({ files, asNewRelease: options?.asNewRelease ?? false }),
    cancel() {
      cancelling.current.abort(new Error('The import was cancelled.'));
      cancelling.current = new AbortController();
    },
  };
}
