import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useRef } from 'react';
import { usePolicies } from '@/components/policy/usePolicies';
import { ExportLabels, useSavedReviews } from '@/components/review/files/LabelFiles';
import { Dialog } from '@/components/ui/Dialog';
import { Link } from '@/components/view/Link';
import { listSavedQueries } from '@/lib/release/browser/saved';
import { countOf } from '@/lib/text/numbers';

/** Once the user has made something, asks the browser to keep it, and says so in the header if it will not. */
export function StorageWarning(): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const labels = useSavedReviews();
  const unexported = labels.filter(({ exported }) => !exported).length;
  const policies = usePolicies().data?.length ?? 0;
  const queries = useQuery({ queryKey: ['store', 'queries'], queryFn: listSavedQueries }).data?.length ?? 0;
  const persistence = useQuery({
    queryKey: ['persistent storage'],
    // On plain http there is no `navigator.storage`, and the error counts as a refusal.
    queryFn: () => navigator.storage.persist(),
    enabled: labels.length + policies + queries > 0,
  });
  const refused = persistence.isError || persistence.data === false;
  if (!refused || unexported + policies + queries === 0) return null;

  return (
    <>
      <button
        type="button"
        className="link py-1 text-xs whitespace-nowrap text-muted"
        onClick={() => dialog.current?.showModal()}
      >
        Storage at risk
      </button>
      <Dialog ref={dialog} title="This browser may clear your work">
        <p className="leading-relaxed">
          Your work is saved, but the browser has declined to keep it for good. It may clear this site’s data
          when the disk is short of room, after a long time without a visit, or when a private window closes.
          Keep a copy of what matters:
        </p>
        <ul className="list-disc space-y-1 pl-5" onClick={() => dialog.current?.close()}>
          {unexported > 0 && (
            <li>
              <ExportLabels format="jsonl">Download {countOf(labels.length, 'label')}</ExportLabels>
            </li>
          )}
          {policies > 0 && (
            <li>
              <Link view="policies" className="link">
                Go to {countOf(policies, 'policy', 'policies')}
              </Link>
            </li>
          )}
          {queries > 0 && (
            <li>
              <Link view="sql" className="link">
                Go to {countOf(queries, 'saved query', 'saved queries')}
              </Link>
            </li>
          )}
        </ul>
      </Dialog>
    </>
  );
}
