import { useMutation, useQuery } from '@tanstack/react-query';
import { type ReactNode, useMemo } from 'react';
import { flush, readBack, useOutbox, withChanges } from '@/components/review/outbox';
import { download } from '@/components/ui/download';
import { Notice } from '@/components/ui/Notice';
import { Link } from '@/components/view/Link';
import type { StoredAnnotation } from '@/lib/release/browser/database';
import { labelFile } from '@/lib/review/label-file';
import { markExported } from '@/lib/release/browser/annotations';
import { countOf } from '@/lib/text/numbers';

/** Every label in this browser, with those that are not yet on disk. */
export function useSavedReviews(): StoredAnnotation[] {
  const { data: stored } = useQuery({ queryKey: ['store', 'saved-labels'], queryFn: readBack });
  const outbox = useOutbox();
  return useMemo(() => withChanges(stored ?? [], outbox), [stored, outbox]);
}

const FORMATS = {
  jsonl: 'application/jsonl',
  csv: 'text/csv',
};

/** Says how many labels exist nowhere else, and exports them. */
export function LabelFiles(): ReactNode {
  const reviews = useSavedReviews();
  const unexported = reviews.filter(({ exported }) => !exported).length;

  return (
    <section aria-label="Label files" className="flex flex-wrap items-baseline gap-x-3 gap-y-1 text-[13px]">
      {reviews.length > 0 && (
        <>
          <p className={unexported > 0 ? 'font-semibold' : 'text-muted'}>
            {unexported > 0
              ? `${countOf(unexported, 'label')} not yet exported.`
              : `${countOf(reviews.length, 'label')}, all exported.`}
          </p>
          <ExportLabels format="jsonl">Export JSON Lines</ExportLabels>
          <ExportLabels format="csv">Export CSV</ExportLabels>
        </>
      )}
      <p className="text-muted">To import labels, drop their file here or use “Open traces”.</p>
    </section>
  );
}

/** Exports every label in this browser, of any release, saved or not. */
export function ExportLabels({
  format,
  children,
}: {
  format: keyof typeof FORMATS;
  children: ReactNode;
}): ReactNode {
  const reviews = useSavedReviews();
  const exporting = useMutation({
    mutationFn() {
      download(`labels.${format}`, FORMATS[format], labelFile(reviews, format));
      return markExported(reviews);
    },
  });
  return (
    <button type="button" className="link py-1" onClick={() => exporting.mutate()}>
      {children}
    </button>
  );
}

/** Stays in the header for as long as some label exists in this browser only. */
export function UnexportedReminder(): ReactNode {
  const count = useSavedReviews().filter(({ exported }) => !exported).length;
  if (count === 0) return null;
  return (
    <Link view="review" className="link text-xs whitespace-nowrap">
      {countOf(count, 'label')} to export
    </Link>
  );
}

/** Stays in view on every screen until the labels are on disk. */
export function SaveFailure(): ReactNode {
  const { waiting, failure } = useOutbox();
  if (failure === null) return null;
  return (
    <div className="fixed right-4 bottom-4 z-30 ml-4 border">
      <Notice tone="error" title={`${countOf(waiting.length, 'change')} to your labels could not be saved.`}>
        <p>{failure}</p>
        Keep this tab open, free some disk space or allow this site to store data, and{' '}
        <button type="button" className="link" onClick={() => void flush()}>
          try again
        </button>
        . Or <ExportLabels format="jsonl">download all your labels</ExportLabels>, with the unsaved ones.
      </Notice>
    </div>
  );
}
