import { type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import type { ChosenFile } from '@/lib/release/browser/chosen-files';
import { warmPool } from '@/lib/release/browser/pool';
import type { Release } from '@/lib/release/browser/releases';
import { visible } from '@/lib/text/visible';
import { droppedFiles } from './dropped-files';

interface DropZoneProps {
  release: Release | null;
  onDrop: (files: Promise<ChosenFile[]>) => void;
}

/** Makes the whole window a drop target. */
export function DropZone({ release, onDrop }: DropZoneProps): ReactNode {
  const [dragging, setDragging] = useState(false);

  const handle = useEffectEvent((event: DragEvent) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    // Keeps the SQL editor from pasting the file.
    event.stopPropagation();
    setDragging(event.type === 'dragover' || (event.type === 'dragleave' && event.relatedTarget !== null));
    if (event.type === 'dragover' && !dragging) warmPool(1);
    if (event.type === 'drop') onDrop(droppedFiles(event.dataTransfer));
  });

  useEffect(() => {
    const listening = new AbortController();
    for (const type of ['dragover', 'dragleave', 'drop'] as const) {
      window.addEventListener(type, (event) => handle(event), { capture: true, signal: listening.signal });
    }
    return () => listening.abort();
  }, []);

  if (!dragging) return null;
  return (
    <div className="pointer-events-none fixed inset-3 z-50 grid place-items-center rounded-sm border-2 border-dashed border-accent bg-page/90">
      <p className="page-title">
        {release && !release.packed ? `Drop to add to ${visible(release.title)}` : 'Drop to open'}
      </p>
    </div>
  );
}
