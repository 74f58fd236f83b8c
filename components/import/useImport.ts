import { useMutation, useQueryClient, type UseMutationResult } from '@tanstack/react-query';
import { useEffect, useEffectEvent, useRef, useState } from 'react';
import { changedHref, navigate, setParams, useParams } from '@/components/view/location';
import { runImport } from '@/lib/store/browser/client';
import { warmUp } from '@/lib/store/browser/coordinator';
import type { ChosenFile } from '@/lib/store/browser/chosen-files';
import type { ImportReport } from '@/lib/store/browser/import-files';
import type { Release } from '@/lib/store/browser/releases';
import type { Progress } from '@/lib/store/ingest/intake';

interface Request {
  files: ChosenFile[] | Promise<ChosenFile[]>;
  asNewRelease: boolean;
}

export interface Importing {
  latest: UseMutationResult<ImportReport, Error, Request>;
  progress: Progress;
  start: (files: Request['files'], options?: { asNewRelease: boolean }) => void;
  cancel: () => void;
}

const STARTING: Progress = { stage: 'reading', share: 0 };

/** Imports into the current release, one drop after another, and then shows the release that got the files. */
export function useImport(release: Release | null): Importing {
  const client = useQueryClient();
  const [progress, setProgress] = useState(STARTING);
  const cancelling = useRef(new AbortController());
  // A drop made while another is being read follows it, into the release that it may just have started.
  const previous = useRef<Promise<ImportReport | null> | null>(null);

  const latest = useMutation({
    async mutationFn({ files, asNewRelease }: Request): Promise<ImportReport> {
      const { signal } = cancelling.current;
      const waitingFor = previous.current;
      const work = (async () => {
        const startedId = (await waitingFor)?.releaseId;
        const current = startedId && startedId !== release?.id ? { id: startedId, packed: null } : release;
        const chosen = await files;
        signal.throwIfAborted();
        setProgress(STARTING);
        return runImport(chosen, asNewRelease ? null : current, { signal, onProgress: setProgress });
      })();
      const settled = work.catch(() => null);
      previous.current = settled;
      warmUp();
      return work.finally(() => {
        if (previous.current === settled) previous.current = null;
      });
    },
    async onSuccess({ releaseId }) {
      await client.invalidateQueries({ queryKey: ['store'] });
      if (releaseId === null || releaseId === release?.id) return;
      // With no release open, the URL may be a link that was waiting for these files.
      if (release) navigate(changedHref(new URLSearchParams(), { release: releaseId }));
      else setParams({ release: releaseId });
    },
  });

  // A report has been read once the user moves on to another screen.
  const view = useParams().get('view');
  const dismissReport = useEffectEvent(() => latest.isSuccess && view !== null && latest.reset());
  useEffect(() => void dismissReport(), [view]);

  return {
    latest,
    progress,
    start: (files, options) => latest.mutate({ files, asNewRelease: options?.asNewRelease ?? false }),
    cancel() {
      cancelling.current.abort(new Error('The import was cancelled.'));
      cancelling.current = new AbortController();
    },
  };
}
