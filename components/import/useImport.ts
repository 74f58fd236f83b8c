import { skipToken, useMutation, useQuery, useQueryClient } from '@tanstack/react-query';
import { useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import { whenIdle } from '@/components/data/useIdle';
import { type AnalysedRun, analysisKey } from '@/components/data/useRunAnalysis';
import {
  changedHref,
  currentSearchParams,
  navigate,
  readParams,
  setParams,
  useParams,
} from '@/components/view/location';
import { SHELL } from '@/components/view/params';
import { DEFAULT_LABELS } from '@/lib/analysis/boundary';
import { type ChosenFile, isOneFile } from '@/lib/release/browser/chosen-files';
import { warmUp } from '@/lib/release/browser/coordinator';
import type { DropTarget } from '@/lib/release/browser/destination';
import { importFiles, type ImportReport } from '@/lib/release/browser/import-files';
import type { ImportListener, Progress } from '@/lib/release/browser/read-in-parallel';
import { localRelease, type Release } from '@/lib/release/browser/releases';
import { LOCAL_PREFIX, titleFor } from '@/lib/release/packed/about';
import type { RunName } from '@/lib/sql/queries/run-names';

interface Request {
  files: ChosenFile[] | Promise<ChosenFile[]>;
  asNewRelease: boolean;
}

/** How one drop ended. */
type Outcome = { request: Request; title: string } & ({ report: ImportReport } | { error: Error });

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

/** How far the drop that is being read has got, and the first of its runs. */
type Underway = Progress & { runs: readonly RunName[] };

const STARTING: Underway = { stage: 'reading', share: 0, runs: [] };
const PROGRESS = ['import progress'];
const MOST_NAMED_RUNS = 8;

/** Apart from `useImport`, so that each step draws the bar again and not the whole page. */
export function useImportProgress(): Underway {
  return useQuery<Underway>({ queryKey: PROGRESS, queryFn: skipToken }).data ?? STARTING;
}

/**
 * Imports into the current release, one drop after another, and then shows the release that got the files.
 * `setUnstored` lists a release whose one run is shown before it is stored.
 */
export function useImport(
  release: Release | null,
  setUnstored: (release: Release | null) => void,
): Importing {
  const client = useQueryClient();
  const advance = (change: (last: Underway) => Partial<Underway>): void =>
    void client.setQueryData<Underway>(PROGRESS, (last = STARTING) => ({ ...last, ...change(last) }));
  const cancelling = useRef(new AbortController());
  // A drop made while another is being read waits for it, and learns which release last got runs.
  const previous = useRef<Promise<string | null> | null>(null);
  const [outcomes, setOutcomes] = useState<readonly Outcome[]>([]);
  const tell = async (request: Request, end: { report: ImportReport } | { error: Error }): Promise<void> => {
    const title = titleFor((await request.files).map(({ path }) => path));
    setOutcomes((earlier) => [...earlier, { request, title, ...end }]);
  };

  async function store(
    chosen: ChosenFile[],
    target: DropTarget | null,
    signal: AbortSignal,
  ): Promise<ImportReport> {
    let left: { href: string; forId: string } | undefined;
    const listener: ImportListener = {
      signal,
      onProgress(progress) {
        advance(() => progress);
        // One file may be one run, whose first paint DuckDB's start would slow.
        if (progress.stage !== 'reading' || !isOneFile(chosen)) warmUp();
      },
      onRuns: (more) => advance(({ runs }) => ({ runs: [...runs, ...more].slice(0, MOST_NAMED_RUNS) })),
      async onOnlyRun(explained, { stored }) {
        if (!release) return;
        const { id } = explained.analysis.run;
        const shown = { ...localRelease(stored), workVersion: release.workVersion };
        client.setQueryData<AnalysedRun>(analysisKey(shown, id, DEFAULT_LABELS), {
          ...explained,
          source: { release: shown, id },
        });
        if (!left) {
          left = { href: location.search, forId: shown.id };
          // The analysis would otherwise select another event, and scroll the transcript from under its reader.
          const seq = explained.pending ? 0 : null;
          flushSync(() => {
            setUnstored(shown);
            navigate(changedHref(new URLSearchParams(), { release: shown.id, view: 'run', run: id, seq }));
          });
        }
        // Analysing and storing would take the processor from the run's first paint.
        await new Promise<void>(whenIdle);
      },
    };
    try {
      const report = await importFiles(chosen, target, listener);
      await client.invalidateQueries({ queryKey: ['store'] });
      return report;
    } catch (error) {
      if (left && readParams(SHELL, currentSearchParams()).release === left.forId)
        navigate(left.href, { replace: true });
      throw error;
    } finally {
      setUnstored(null);
    }
  }

  const { mutate, isPending: busy } = useMutation({
    async mutationFn({ files, asNewRelease }: Request): Promise<ImportReport> {
      const { signal } = cancelling.current;
      const earlierId = previous.current;
      const work = (async () => {
        const current = queuedTarget(await earlierId, release);
        const chosen = await files;
        signal.throwIfAborted();
        advance(() => STARTING);
        return store(chosen, asNewRelease ? null : current, signal);
      })();
      const settled = work.then(
        ({ releaseId, waits }) => (waits && !asNewRelease ? null : releaseId) ?? earlierId,
        () => earlierId,
      );
      previous.current = settled;
      return work.finally(() => {
        if (previous.current === settled) previous.current = null;
      });
    },
    onError: (error, request) => tell(request, { error }),
    async onSuccess(report, request) {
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
  const { view } = useParams(SHELL);
  const [lastView, setLastView] = useState(view);
  if (view !== lastView) {
    setLastView(view);
    const landsHere = (outcome: Outcome): boolean =>
      'report' in outcome && view === (outcome.report.onlyRun ? 'run' : 'overview');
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

/**
 * Where a drop goes that waited for another: after it, into the local release that it may just have started.
 * A packed release is never followed, since by its id alone it would pass for a local one and take any run.
 */
export function queuedTarget(earlierId: string | null, open: DropTarget | null): DropTarget | null {
  return earlierId?.startsWith(LOCAL_PREFIX) ? { id: earlierId, packed: null } : open;
}
