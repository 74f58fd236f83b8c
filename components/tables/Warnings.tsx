import type { ReactNode } from 'react';
import { setParams, useParams } from '@/components/view/location';
import { TABLES } from '@/components/view/params';
import type { Table } from '@/lib/reports/tables/compute';
import { omitsFailed } from '@/lib/reports/tables/definition';
import { visible } from '@/lib/text/visible';

/** Why a table's numbers may mislead, and the switch that leaves failed runs out. */
export function Warnings({
  table: { definition, warnings, options, failedLeftOut },
}: {
  table: Table;
}): ReactNode {
  // Read from the URL, so that the switch moves at once, before the table has been counted again.
  const omit = omitsFailed(definition, { ...options, failed: useParams(TABLES).failed });
  // A pair takes no failed run, whatever is chosen.
  const isPaired = definition.measures.some(({ kind }) => kind === 'difference');
  const hasFailed = failedLeftOut > 0 || warnings.some(({ code }) => code === 'failed_runs');
  const switchable = !isPaired && (options.failed !== null || hasFailed);
  if (!switchable && warnings.length === 0) return null;
  return (
    <div
      role="group"
      aria-label="Warnings"
      className={`max-w-4xl space-y-1 border-l-2 bg-wash px-3 py-2 leading-relaxed ${warnings.length > 0 ? 'border-alarm' : 'border-muted'}`}
    >
      {warnings.map(({ code, message }) => (
        <p key={code} className="wrap-anywhere">
          {visible(message)}
        </p>
      ))}
      {switchable && (
        <label className="flex w-fit cursor-pointer items-center gap-1.5 font-medium">
          <input
            type="checkbox"
            checked={omit}
            onChange={() =>
              setParams({ failed: omit === Boolean(definition.keepsFailed) ? null : omit ? 'keep' : 'omit' })
            }
          />
          Leave failed runs out
        </label>
      )}
    </div>
  );
}
