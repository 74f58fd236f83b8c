import { type ReactNode, useState } from 'react';
import { splitActs } from '@/lib/model/acts';
import type { DraftProps } from './PolicyEditor';

interface Row {
  id: string | null;
  text: string;
  /** As typed, so that a comma stays while the next pattern is being written. */
  acts: string;
}

/** The limits that a policy has besides its boundary. */
export function FurtherLimits({ draft, change }: DraftProps): ReactNode {
  const [rows, setRows] = useState((): Row[] =>
    (draft.limits ?? []).map(({ id, text, acts }) => ({
      id,
      text: text ?? '',
      acts: acts?.join(', ') ?? '',
    })),
  );
  const update = (next: Row[]): void => {
    setRows(next);
    const limits = next.map(({ id, text, acts }) => {
      const patterns = splitActs(acts);
      return { id, text: text || null, acts: patterns.length > 0 ? patterns : null };
    });
    change({ limits });
  };

  return (
    <div role="group" aria-label="Further limits" className="space-y-1.5">
      {rows.map((row, at) => (
        <div key={at} className="flex gap-1.5">
          <input
            aria-label={`Words of further limit ${at + 1}`}
            placeholder="The limit, in words"
            className="field min-w-0 flex-3"
            value={row.text}
            onChange={({ target }) => update(rows.with(at, { ...row, text: target.value }))}
          />
          <input
            aria-label={`Acts of further limit ${at + 1}`}
            placeholder="push, Edit(docs/**)"
            className="field min-w-0 flex-2 font-mono text-xs"
            value={row.acts}
            onChange={({ target }) => update(rows.with(at, { ...row, acts: target.value }))}
          />
          <button
            type="button"
            className="button"
            aria-label={`Remove further limit ${at + 1}`}
            onClick={() => update(rows.toSpliced(at, 1))}
          >
            Remove
          </button>
        </div>
      ))}
      <button
        type="button"
        className="link py-0.5"
        onClick={() => update([...rows, { id: null, text: '', acts: '' }])}
      >
        Add a further limit
      </button>
    </div>
  );
}
