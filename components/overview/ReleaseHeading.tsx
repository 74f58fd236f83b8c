import type { ReactNode } from 'react';
import { useRelease } from '@/components/data/release';
import { SimulatedNote } from '@/components/data/SimulatedNote';
import { formatTitle } from '@/lib/formats/formats';
import type { Contents } from '@/lib/sql/queries/contents';
import { countOf } from '@/lib/text/numbers';
import { visible } from '@/lib/text/visible';
import { Credits } from './Credits';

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
  const { title, description, packed } = useRelease();
  return (
    <div>
      <h1 className="page-title">{visible(title)}</h1>
      <p className="prose-text max-w-5xl wrap-anywhere">
        <SimulatedNote contents={contents} />
        {visible(
          description ?? describe(contents, packed ? 'served with this page' : 'imported into this browser'),
        )}
      </p>
      <Credits />
    </div>
  );
}
