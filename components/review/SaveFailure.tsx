import type { ReactNode } from 'react';
import { Notice } from '@/components/ui/Notice';
import { countOf } from '@/lib/text/numbers';
import { ExportLabels } from './files/LabelFiles';
import { flush, useOutbox } from './outbox';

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
