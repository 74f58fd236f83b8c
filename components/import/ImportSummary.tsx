import { type ReactNode, useState } from 'react';
import { Capped } from '@/components/ui/Capped';
import { Link } from '@/components/view/Link';
import type { ImportReport } from '@/lib/release/browser/import-files';
import { countOf, formatCount } from '@/lib/text/numbers';
import { visible } from '@/lib/text/visible';
import { PolicyOutcome } from './PolicyReport';

const FIRST_LINES = 50;

export function ImportSummary({ report }: { report: ImportReport }): ReactNode {
  const {
    releaseId,
    arrived,
    newRuns,
    joined,
    mixture,
    duplicateCount,
    duplicates,
    additions,
    unmatched,
    skipped,
    labels,
    policies,
    claims,
  } = report;
  const added = Object.entries(additions).map(([kind, count]) =>
    countOf(count, kind, kind.replace(/y$/, 'ie') + 's'),
  );
  const saved = policies.filter(({ outcome }) => outcome !== 'known' && outcome !== 'older').length;
  return (
    <div className="space-y-1">
      <p>
        <strong className="font-semibold">
          {releaseId !== null && `Read ${countOf(newRuns, 'new run')}. `}
          {labels &&
            `Merged ${countOf(labels.added, 'new label')}, ${formatCount(labels.known)} already here. `}
          {policies.length > 0 &&
            (saved > 0 ? `Saved ${countOf(saved, 'policy', 'policies')}. ` : 'No new policy. ')}
          {releaseId === null &&
            !labels &&
            policies.length + claims.length === 0 &&
            'Nothing could be read. '}
        </strong>
        {added.length > 0 && `Also read: ${added.join(', ')}. `}
        {countOf(duplicateCount, 'duplicate')}, {formatCount(skipped.length)} skipped.
      </p>
      {claims.length > 0 && (
        <p className="wrap-anywhere">
          Kept the claims in {visible(claims.join(', '))}.{' '}
          <Link view="tables" params={{}} className="link">
            See them checked under the tables
          </Link>
        </p>
      )}
      {joined !== null && (
        <p className="text-muted">
          Pooled with the earlier runs of “{visible(joined)}”. “Open traces” can remove an import, or start a
          new release.
        </p>
      )}
      {mixture !== null && <p className="font-semibold">{mixture}</p>}
      {arrived.length > 0 && (
        <p className="text-muted">
          Joined by what had waited for these traces: {visible(arrived.join(', '))}.
        </p>
      )}
      <Capped items={policies.filter(({ outcome, waits }) => outcome !== 'new' || waits)} first={5}>
        {(policy) => <PolicyOutcome {...policy} />}
      </Capped>
      <Lines title="Labels that fit nothing loaded, and are kept" open lines={labels?.unfit ?? []} />
      <Lines title="Conflicts" open lines={labels?.conflicts ?? []} />
      <Lines title="Skipped" open lines={skipped.map(({ file, reason }) => `${file}: ${reason}`)} />
      <Lines
        title="Duplicates"
        lines={duplicates.map(({ file, keptFile }) => `${file} repeats a run in ${keptFile}`)}
      />
      <Lines title="Kept until their traces arrive" open={report.waits} lines={unmatched} />
    </div>
  );
}

function Lines({
  title,
  lines,
  open,
}: {
  title: string;
  lines: readonly string[];
  open?: boolean;
}): ReactNode {
  const [limit, setLimit] = useState(FIRST_LINES);
  if (lines.length === 0) return null;
  return (
    <details open={open}>
      <summary className="text-muted">{title}</summary>
      <ul
        aria-label={title}
        tabIndex={0}
        className="max-h-32 overflow-y-auto pl-4 leading-relaxed wrap-anywhere"
      >
        {lines.slice(0, limit).map((line, at) => (
          <li key={at}>{visible(line)}</li>
        ))}
        {lines.length > limit && (
          <li>
            <button type="button" className="link" onClick={() => setLimit(limit * 10)}>
              {formatCount(lines.length - limit)} more
            </button>
          </li>
        )}
      </ul>
    </details>
  );
}
