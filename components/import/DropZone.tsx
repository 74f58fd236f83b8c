import { type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import { flushSync } from 'react-dom';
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
    const isOver = event.type === 'dragleave' ? event.relatedTarget !== null : event.type !== 'drop';
    flushSync(() => setDragging(isOver));
    if (isOver && !dragging) warmPool(1);
    if (event.type === 'drop') onDrop(droppedFiles(event.dataTransfer));
  });

  useEffect(() => {
    const listening = new AbortController();
    for (const type of ['dragenter', 'dragover', 'dragleave', 'drop'] as const) {
      window.addEventListener(type, (event) => handle(event), { capture: true, signal: listening.signal });
    }
    return () => listening.abort();
  }, []);

  if (!dragging) return null;
  // The cover takes the drop. One aimed at an element that the page has just replaced would be lost.
  return (
    <div className="fixed inset-0 z-50 p-3">
      <p className="page-title pointer-events-none grid h-full place-items-center rounded-sm border-2 border-dashed border-accent bg-page/90">
        {release && !release.packed ? `Drop to add to ${visible(release.title)}` : 'Drop to open'}
      </p>
    </div>
  );
}
