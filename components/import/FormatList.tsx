import type { ReactNode } from 'react';
import { FORMATS } from '@/lib/formats/formats';

export function FormatList(): ReactNode {
  return (
    <section>
      <h2 className="section-title border-b pb-1">Formats</h2>
      <dl className="mt-2 grid grid-cols-[auto_1fr] gap-x-5 gap-y-1.5">
        {FORMATS.map(({ format, title, files }) => (
          <div key={format} className="contents">
            <dt className="font-medium">{title}</dt>
            <dd className="text-muted">{files}</dd>
          </div>
        ))}
      </dl>
      <p className="mt-2 text-muted">
        As they are, or in a .zip, .gz, .zst or .tar.gz. The format is told by content.
      </p>
    </section>
  );
}
