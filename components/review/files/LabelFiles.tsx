import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { download } from '@/components/ui/download';
import { labelFile } from '@/lib/review/label-file';
import { markExported } from '@/lib/release/browser/annotations';
import { countOf } from '@/lib/text/numbers';
import { useSavedReviews } from './useSavedReviews';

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
