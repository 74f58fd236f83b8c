import type { ReactNode } from 'react';
import { Link } from '@/components/view/Link';
import type { Params } from '@/components/view/params';
import type { Contents } from '@/lib/sql/queries/contents';
import { countOf } from '@/lib/text/numbers';

interface Note {
  lead: string;
  text: string;
  runs: Params;
}

function notesOn({ failed, disclosed, withoutTask }: Contents): Note[] {
  const note = (count: number, runs: Params, text: string): Note[] =>
    count > 0 ? [{ lead: countOf(count, 'run'), text, runs }] : [];
  return [
    ...note(disclosed, { disclosed: 'yes' }, 'disclosed private data, by the source’s own check.'),
    ...note(failed, { status: 'failed' }, 'failed.'),
    ...note(
      withoutTask,
      { without_task: 'yes' },
      'without a task: add the task file to see the request and the reserved tools.',
    ),
  ];
}

/** What a reader should know about the whole release before trusting a figure. */
export function DataNotes({ contents }: { contents: Contents }): ReactNode {
  const notes = notesOn(contents);
  if (notes.length === 0) return null;
  return (
    <section>
      <h2 className="section-title mb-2 border-b pb-1">About the whole release</h2>
      <ul className="space-y-1 leading-relaxed wrap-anywhere">
        {notes.map(({ lead, text, runs }) => (
          <li key={text}>
            <Link view="runs" params={runs} className="link">
              {lead}
            </Link>{' '}
            {text}
          </li>
        ))}
      </ul>
    </section>
  );
}
