import { type ReactNode, useDeferredValue, useMemo, useRef } from 'react';
import { useKeys, useKeysWithin } from '@/components/keys/useKeys';
import { type OpenRun, useRun } from '@/components/run/context';
import { headingOf } from '@/components/run/describe';
import { stepTo, useSelection } from '@/components/run/selection';
import { fold } from '@/components/run/text/spans';
import { setParams } from '@/components/view/location';
import { passagesOf } from '@/lib/model/passages';
import { countOf, formatCount } from '@/lib/text/numbers';

interface FindProps {
  sought: string;
  /** The events that match the search that led here. They stand until something else is sought. */
  searched: number[];
}

/** Searches the whole run, which the browser's own find cannot: most rows are not in the page. */
export function Find({ sought, searched }: FindProps): ReactNode {
  const open = useRun();
  const selected = useSelection();
  const bar = useRef<HTMLDivElement>(null);
  const field = useRef<HTMLInputElement>(null);
  const search = useMemo(() => createSearch(open), [open]);
  const settled = useDeferredValue(sought);
  const matches = useMemo(() => (settled ? search(settled) : searched), [search, settled, searched]);

  const go = (forward: boolean): void => {
    const found = sought ? search(sought) : searched;
    const seq = forward
      ? (found.find((match) => match > selected) ?? found[0])
      : (found.findLast((match) => match < selected) ?? found.at(-1));
    if (seq === undefined) return;
    stepTo(seq);
    // The field can be in view while the rows under it are not.
    bar.current?.closest('section')?.scrollIntoView({ block: 'nearest' });
  };

  useKeys([{ key: '/', does: 'Find in the transcript', press: () => field.current?.focus() }]);
  const onKeyDown = useKeysWithin('In Find', [
    { key: 'Enter', does: 'Next match', press: () => go(true) },
    { key: 'Shift+Enter', does: 'Previous match', press: () => go(false) },
  ]);

  const position = matches.indexOf(selected) + 1;
  const count = `${position > 0 ? `${formatCount(position)} of ` : ''}${countOf(matches.length, 'matching event')}`;
  return (
    <div ref={bar} role="search" className="flex flex-wrap items-center gap-1.5 text-xs">
      <span role="status" className="text-muted">
        {(settled !== '' || searched.length > 0) && count}
      </span>
      <input
        ref={field}
        type="search"
        aria-keyshortcuts="/"
        aria-label="Find in the transcript"
        placeholder="Find"
        className="field w-40"
        value={sought}
        onChange={({ target }) => setParams({ find: target.value || null }, { replace: true })}
        onKeyDown={onKeyDown}
      />
      {[false, true].map((forward) => (
        <button
          key={String(forward)}
          type="button"
          className="button"
          aria-label={forward ? 'Next match' : 'Previous match'}
          disabled={matches.length === 0}
          onClick={() => go(forward)}
        >
          {forward ? '↓' : '↑'}
        </button>
      ))}
    </div>
  );
}

/** Gives the events whose heading or text holds some words, ignoring case. The first search builds the index. */
function createSearch(open: OpenRun): (sought: string) => number[] {
  let index: string[] | undefined;
  return (sought) => {
    if (sought === '') return [];
    index ??= open.run.events.map((event, seq) => {
      const { kind, parties } = headingOf(open, event, seq);
      return fold([kind, parties, ...passagesOf(event).map(({ text }) => text)].join('\n'));
    });
    const words = fold(sought);
    return index.flatMap((text, seq) => (text.includes(words) ? seq : []));
  };
}
