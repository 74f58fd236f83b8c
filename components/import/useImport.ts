import { skipToken, useMutation, useQuery, useQueryClient } from '@tanstack/react-query';
import { useRef, useState } from 'react';
import { changedHref, navigate, setParams, useParams } from '@/components/view/location';
import { runImport } from '@/lib/release/browser/client';
import { warmUp } from '@/lib/release/browser/coordinator';
import { type ChosenFile, isOneFile } from '@/lib/release/browser/chosen-files';
import type { ImportReport } from '@/lib/release/browser/import-files';
import type { Release } from '@/lib/release/browser/releases';
import { startRunReader } from '@/lib/release/browser/run-reader';
import type { Progress } from '@/lib/release/ingest/intake';
import { titleFor } from '@/lib/release/packed/naming';
import { queuedTarget } from './queued-target';

interface Request {
  files: ChosenFile[] | Promise<ChosenFile[]>;
  asNewRelease: boolean;
}

/** How one drop ended. */
export type Outcome = { request: Request; title: string } & ({ report: ImportReport } | { error: Error });

export interface Importing {
  /** A drop is being read, and others may wait for it. */
  busy: boolean;
  /** Of every drop since the page was last idle, in order. */
  outcomes: readonly Outcome[];
  start: (files: Request['files'], options?: { asNewRelease: boolean }) => void;
  retry: (failed: Outcome) => void;
  cancel: () => void;
  dismiss: () => void;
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
  // A drop made while another is being read waits for it, and learns which release last got runs.
  const previous = useRef<Promise<string | null> | null>(null);
  const [outcomes, setOutcomes] = useState<readonly Outcome[]>([]);
  const tell = async (request: Request, end: { report: ImportReport } | { error: Error }): Promise<void> => {
    const title = titleFor((await request.files).map(({ path }) => path));
    setOutcomes((earlier) => [...earlier, { request, title, ...end }]);
  };

  const { mutate, isPending: busy } = useMutation({
    async mutationFn({ files, asNewRelease }: Request): Promise<ImportReport> {
      const { signal } = cancelling.current;
      const earlierId = previous.current;
      const work = (async () => {
        const current = queuedTarget(await earlierId, release);
        const chosen = await files;
        signal.throwIfAborted();
        setProgress(STARTING);
        // One file may be one run, which will then be opened.
        if (isOneFile(chosen)) startRunReader();
        return runImport(chosen, asNewRelease ? null : current, { signal, onProgress: setProgress });
      })();
      const settled = work.then(
        ({ releaseId, waits }) => (waits && !asNewRelease ? null : releaseId) ?? earlierId,
        () => earlierId,
      );
      previous.current = settled;
      warmUp();
      return work.finally(() => {
        if (previous.current === settled) previous.current = null;
      });
    },
    onError: (error, request) => tell(request, { error }),
    async onSuccess(report, request) {
      await client.invalidateQueries({ queryKey: ['store'] });
      await tell(request, { report });
      const { releaseId, onlyRun, waits } = report;
      // Files that wait will follow their traces, wherever those are dropped.
      if (releaseId === null || releaseId === release?.id || (waits && !request.asNewRelease)) return;
      // With no release open, the URL may be a link that was waiting for these files.
      if (!release) return setParams({ release: releaseId });
      const run = onlyRun === null ? {} : { view: 'run', run: onlyRun };
      navigate(changedHref(new URLSearchParams(), { release: releaseId, ...run }));
    },
  });

  // A report has been read once the user moves on to another screen. A failure stays, with its way to try again.
  const view = useParams().get('view');
  const [lastView, setLastView] = useState(view);
  if (view !== lastView) {
    setLastView(view);
    const landsHere = (outcome: Outcome): boolean =>
      'report' in outcome && view === (outcome.report.onlyRun ? 'run' : null);
    if (!busy && !outcomes.some(landsHere)) setOutcomes(outcomes.filter((outcome) => 'error' in outcome));
  }

  return {
    busy,
    outcomes,
    start(files, options) {
      if (!busy) setOutcomes([]);
      mutate({ files, asNewRelease: options?.asNewRelease ?? false });
    },
    retry(failed) {
      setOutcomes(outcomes.filter((outcome) => outcome !== failed));
      mutate(failed.request);
    },
    dismiss: () => setOutcomes([]),
    cancel() {
      cancelling.current.abort(new Error('The import was cancelled.'));
      cancelling.current = new AbortController();
    },
  };
}
