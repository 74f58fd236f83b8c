import { type ReactNode, useState } from 'react';
import type { Image } from '@/lib/model/events';
import { shown } from '@/lib/text/visible';

/** Pixels only. An SVG is a document, which can name other files. */
const DRAWABLE = /^image\/(?:png|jpeg|gif|webp)$/;

/** Images that the trace itself holds. Nothing is fetched. */
export function Images({ images }: { images?: readonly Image[] | null }): ReactNode {
  if (!images?.length) return null;
  return (
    <div className="my-1 flex flex-wrap items-start gap-2">
      {images.map((image, index) => (
        <RecordedImage key={index} name={`Image ${index + 1}`} {...image} />
      ))}
    </div>
  );
}

function RecordedImage({ name, media_type, data }: Image & { name: string }): ReactNode {
  const [isBroken, setBroken] = useState(false);
  const [isLarge, setLarge] = useState(false);
  if (data === null || isBroken || !DRAWABLE.test(media_type)) {
    const why =
      data === null ? 'is not recorded' : isBroken ? 'cannot be decoded' : 'is of a kind that is not drawn';
    return (
      <p className="rounded-sm border border-dashed px-2 py-1 text-xs text-muted">
        {name} ({shown(media_type, 40)}) {why}.
      </p>
    );
  }
  return (
    <button
      type="button"
      aria-pressed={isLarge}
      title={isLarge ? 'Make smaller' : 'Enlarge'}
      className="max-w-full rounded-sm border"
      onClick={() => setLarge(!isLarge)}
    >
      {/* eslint-disable-next-line @next/next/no-img-element -- The bytes are in the trace. */}
      <img
        alt={name}
        src={`data:${media_type};base64,${data}`}
        decoding="async"
        className={`min-h-8 min-w-8 object-contain ${isLarge ? '' : 'max-h-56'}`}
        onError={() => setBroken(true)}
      />
    </button>
  );
}
