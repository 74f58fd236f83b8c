import { type ReactNode, useRef, useState } from 'react';
import { setParams, useParams } from '@/components/view/location';
import { RUNS } from '@/components/view/params';
import { useKeys } from '@/components/keys/useKeys';
import { parseQuery } from '@/lib/search/query';
import { LONGEST_WORD } from '@/lib/search/words';

export function SearchBox(): ReactNode {
  const search = useParams(RUNS).q;
  const field = useRef<HTMLInputElement>(null);
  // What is typed stands until the URL's search changes, as Back changes it.
  const [draft, setDraft] = useState({ over: search, text: search });
  if (draft.over !== search) setDraft({ over: search, text: search });
  const submit = (text: string): void => setParams({ q: text.trim() || null });

  const focus = (): void => {
    field.current?.focus();
    field.current?.select();
  };
  useKeys([{ key: '/', does: 'Search the runs’ text', press: focus }]);

  return (
    <form
      role="search"
      className="flex min-w-0 flex-1 flex-wrap items-center gap-x-2 gap-y-1"
      onSubmit={(event) => {
        event.preventDefault();
        submit(draft.text);
      }}
    >
      <input
        ref={field}
        type="search"
        aria-label="Search the runs’ text"
        aria-keyshortcuts="/"
        placeholder='Words, a "phrase", or a task, file, agent or id'
        className="field max-w-md min-w-0 flex-1 basis-32"
        value={draft.text}
        onChange={({ target }) => {
          setDraft({ over: search, text: target.value });
          // The field's own cross clears it without submitting.
          if (target.value === '') submit('');
        }}
      />
      <button type="submit" className="button">
        Search
      </button>
      <span role="status" className="text-xs text-muted">
        {caveatOf(search)}
      </span>
    </form>
  );
}

/** Where the answer is not to the search as it was typed. */
function caveatOf(search: string): string {
  const words = parseQuery(search).flat();
  if (search !== '' && words.length === 0)
    return 'Nothing was searched for: a search needs a letter or a digit.';
  return words.some(({ text }) => text.length >= LONGEST_WORD)
    ? `Only the first ${LONGEST_WORD} characters of a word are compared.`
    : '';
}
