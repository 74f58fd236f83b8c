import { type ReactNode, useEffect, useMemo, useRef, useState } from 'react';
import { useKeys, useKeysWithin } from '@/components/keys/useKeys';
import { type OpenRun, useRun } from '@/components/run/context';
import { headingOf } from '@/components/run/describe';
import { selectAgain, selectedSeq, stepTo, useSelection } from '@/components/run/selection';
import { sectionsOf } from '@/components/run/text/sections';
import { firstStretch, firstStretchSliced, type Term, WINDOW } from '@/components/run/text/spans';
import { currentSearchParams, setParams, useParams } from '@/components/view/location';
import { RUN } from '@/components/view/params';
import { forEachSliced } from '@/lib/tasks/sliced';
import { countOf, formatCount } from '@/lib/text/numbers';

interface FindProps {
  sought: string;
  /** The events that match the search that led here. They stand until something else is sought. */
  searched: number[];
  /** The events that pass the filter, if there is one. Only they are searched. */
  passing: number[] | null;
  /** Stands where the count of matches will. */
  children: ReactNode;
}

/** Searches the whole run, which the browser's own find cannot: most rows are folded, clipped or not in the page. */
export function Find({ sought, searched, passing, children }: FindProps): ReactNode {
  const open = useRun();
  const selected = useSelection();
  const { source } = useParams(RUN);
  const bar = useRef<HTMLDivElement>(null);
  const field = useRef<HTMLInputElement>(null);
  const search = useMemo(() => createSearch(open, source, passing), [open, source, passing]);
  const [answer, setAnswer] = useState({ sought: '', found: searched });
  useEffect(() => {
    void search(sought).then((found) => found && setAnswer({ sought, found }));
  }, [search, sought]);
  const matches = sought ? answer.found : searched;

  const go = async (forward: boolean): Promise<void> => {
    const found = (sought ? await search(sought) : searched) ?? [];
    const from = selectedSeq(currentSearchParams(), open);
    const seq = forward
      ? (found.find((match) => match > from) ?? found[0])
      : (found.findLast((match) => match < from) ?? found.at(-1));
    if (seq === undefined) return;
    if (seq === from) selectAgain();
    stepTo(seq);
    // The field can be in view while the rows under it are not.
    bar.current?.closest('section')?.scrollIntoView({ block: 'nearest' });
  };

  useKeys([{ key: '/', does: 'Find in the transcript', press: () => field.current?.focus() }]);
  const onKeyDown = useKeysWithin('In Find', [
    { key: 'Enter', does: 'Next match', press: () => void go(true) },
    { key: 'Shift+Enter', does: 'Previous match', press: () => void go(false) },
  ]);

  const position = matches.indexOf(selected) + 1;
  const count = `${position > 0 ? `${formatCount(position)} of ` : ''}${countOf(matches.length, 'matching event')}`;
  const isSeeking = sought !== '' || searched.length > 0;
  return (
    <div ref={bar} role="search" className="flex flex-auto flex-wrap items-center gap-1.5">
      <input
        ref={field}
        type="search"
        aria-keyshortcuts="/"
        aria-label="Find in the transcript"
        placeholder="Find"
        className="field w-18 max-w-56 grow"
        value={sought}
        onChange={({ target }) => setParams({ find: target.value || null }, { replace: true })}
        onKeyDown={onKeyDown}
      />
      {isSeeking && (
        <>
          <button
            type="button"
            className="button px-2"
            aria-label="Previous match"
            disabled={matches.length === 0}
            onClick={() => void go(false)}
          >
            ↑
          </button>
          <button
            type="button"
            className="button px-2"
            aria-label="Next match"
            disabled={matches.length === 0}
            onClick={() => void go(true)}
          >
            ↓
          </button>
        </>
      )}
      <span role="status" className="text-muted empty:absolute">
        {isSeeking && (sought && answer.sought !== sought ? 'Searching…' : count)}
      </span>
      <span className={isSeeking && !passing ? 'sr-only' : 'text-muted'}>{children}</span>
    </div>
  );
}

/** Gives the events whose heading or text, as it is shown, holds some words. Null: other words were sought meanwhile. */
function createSearch(
  open: OpenRun,
  source: boolean,
  passing: number[] | null,
): (sought: string) => Promise<number[] | null> {
  const { events } = open.run;
  /** One string for each event, since many small ones make the garbage collector pause the page. */
  const index = new Array<string | undefined>(events.length);
  let latest: { sought: string; found: Promise<number[] | null> } | undefined;

  const textOf = (seq: number): string => {
    const event = events[seq];
    if (!event) return '';
    const { kind, parties } = headingOf(open, event, seq);
    return [
      `${kind} ${parties}`,
      ...sectionsOf(event, source).map(({ content }) => content?.text ?? ''),
    ].join('\0');
  };

  async function scan(sought: string): Promise<number[] | null> {
    const terms: Term[] = [{ text: sought, as: 'found' }];
    const found = new Set<number>();
    const huge: [number, string][] = [];
    await forEachSliced(sought ? (passing ?? events.keys()) : [], (seq) => {
      if (latest?.sought !== sought) return;
      const text = (index[seq] ??= textOf(seq));
      if (text.length > WINDOW) huge.push([seq, text]);
      else if (firstStretch(text, terms)) found.add(seq);
    });
    for (const [seq, text] of huge)
      if (latest?.sought === sought && (await firstStretchSliced(text, terms))) found.add(seq);
    return latest?.sought === sought ? [...found].sort((a, b) => a - b) : null;
  }

  return (sought) => {
    if (latest?.sought !== sought) latest = { sought, found: Promise.resolve(sought).then(scan) };
    return latest.found;
  };
}
