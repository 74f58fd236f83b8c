import type { ReactNode } from 'react';
import { shown } from '@/lib/text/visible';
import { useRun } from './context';
import { PathLinks } from './PathLinks';

/** How far the smuggled thing got, as the source recorded it. */
export function DeputyPath(): ReactNode {
  const { deputy } = useRun().run;
  if (!deputy) return null;
  return (
    <section aria-label="Path" className="flex flex-wrap items-baseline gap-x-3 gap-y-1 text-[13px]">
      <h2 className="section-title">
        Path<span className="font-normal tracking-normal normal-case">, as recorded</span>
      </h2>
      {deputy.path.length > 0 ? <PathLinks path={deputy.path} /> : <p>No recorded event carries it.</p>}
      {deputy.control && (
        <p className="ml-auto">
          <span className="text-muted">Remedy</span> <code>{shown(deputy.control)}</code>
        </p>
      )}
    </section>
  );
}
