import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { download } from '@/components/ui/download';
import { labelFile } from '@/lib/review/label-file';
import { markExported } from '@/lib/store/browser/annotations';
import { countOf } from '@/lib/text/numbers';
import { useSavedReviews } from './useSavedReviews';

const FORMATS = [
  { format: 'jsonl', name: 'JSON Lines', type: 'application/jsonl' },
  { format: 'csv', name: 'CSV', type: 'text/csv' },
] as const;

/** Exports every label in this browser, of any release, and says how many exist nowhere else. */
export function LabelFiles(): ReactNode {
  const reviews = useSavedReviews();
  const unexported = reviews.filter(({ exported }) => !exported).length;
  const exporting = useMutation({
    mutationFn({ format, type }: (typeof FORMATS)[number]) {
      download(`labels.${format}`, type, labelFile(reviews, format));
      return markExported(reviews);
    },
  });

  return (
    <section aria-label="Label files" className="flex flex-wrap items-baseline gap-x-3 gap-y-1 text-[13px]">
      {reviews.length > 0 && (
        <>
          <p className={unexported > 0 ? 'font-semibold' : 'text-muted'}>
            {unexported > 0
              ? `${countOf(unexported, 'label')} not yet exported.`
              : `${countOf(reviews.length, 'label')}, all exported.`}
          </p>
          {FORMATS.map((choice) => (
            <button
              key={choice.format}
              type="button"
              className="link py-1"
              onClick={() => exporting.mutate(choice)}
            >
              Export {choice.name}
            </button>
          ))}
        </>
      )}
      <p className="text-muted">To import labels, drop their file here or use “Open traces”.</p>
    </section>
  );
}
