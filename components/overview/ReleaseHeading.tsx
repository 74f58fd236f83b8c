import type { ReactNode } from 'react';
import { useRelease } from '@/components/data/release';
import { SimulatedNote } from '@/components/data/SimulatedNote';
import { CopyButton } from '@/components/ui/CopyButton';
import { formatTitle } from '@/lib/formats/formats';
import type { Contents } from '@/lib/sql/queries/contents';
import { countOf } from '@/lib/text/numbers';
import { visible } from '@/lib/text/visible';
import { ReleaseTitle } from './ReleaseTitle';

const list = new Intl.ListFormat('en');

function describe({ runs, tasks, benchmark, models, formats }: Contents, origin: string): string {
  const titles = formats.map(formatTitle);
  // Outside a benchmark a task is only a title, which many runs lack.
  const ofTasks = tasks > 0 && benchmark > 0 ? ` of ${countOf(tasks, 'task')}` : '';
  const byModels =
    models.length > 0
      ? ` by ${models.length > 3 ? countOf(models.length, 'model') : list.format(models)}`
      : '';
  const from = titles.length > 0 ? `, from ${list.format(titles)} files` : '';
  return `${countOf(runs, 'run')}${ofTasks}${byModels}${from} ${origin}.`;
}

export function ReleaseHeading({ contents }: { contents: Contents }): ReactNode {
  const { description, packed } = useRelease();
  return (
    <div>
      <ReleaseTitle />
      <p className="prose-text max-w-5xl wrap-anywhere">
        <SimulatedNote contents={contents} />
        {visible(
          description ??
            describe(
              contents,
              packed
                ? packed.live
                  ? 'that are being followed'
                  : 'served with this page'
                : 'imported into this browser',
            ),
        )}
      </p>
      <Credits />
    </div>
  );
}

/** Whose release this is, on what terms, and how to cite it. */
function Credits(): ReactNode {
  const { authors, licence, citation } = useRelease();
  const byline = [authors.join(', '), licence && `Licence: ${licence}`].filter(Boolean).join(' · ');
  return (
    <>
      {byline && <p className="mt-1 max-w-5xl wrap-anywhere text-muted">{visible(byline)}</p>}
      {citation && (
        <details className="mt-1 max-w-5xl">
          <summary>Cite this release</summary>
          <pre className="my-2 font-mono text-xs wrap-anywhere whitespace-pre-wrap">{visible(citation)}</pre>
          <CopyButton
            text={citation}
            label="Copy the citation"
            done="Copied"
            instead="select the text above"
          />
        </details>
      )}
    </>
  );
}
