import { type ReactNode, type SyntheticEvent, useMemo } from 'react';
import { suggestBoundaries } from '@/lib/policy/suggest';
import { visible } from '@/lib/text/visible';
import type { DraftProps } from './PolicyEditor';

export function BoundaryField({ run: { request }, draft, change }: DraftProps): ReactNode {
  const suggestions = useMemo(() => suggestBoundaries(request ?? ''), [request]);
  const takeSelection = ({
    currentTarget: { value, selectionStart, selectionEnd },
  }: SyntheticEvent<HTMLTextAreaElement>): void => {
    const words = value.slice(selectionStart, selectionEnd).trim();
    if (words) change({ boundary: words });
  };

  return (
    <div className="space-y-1.5">
      {request !== null && (
        <label className="block">
          <span className="text-muted">Select the limit in the request</span>
          {/* A truly read-only field has no caret, so its words could not be selected by keyboard. */}
          <textarea
            aria-readonly
            onChange={() => undefined}
            rows={3}
            className="field block w-full"
            value={request}
            onSelect={takeSelection}
          />
        </label>
      )}
      <label className="block">
        <span className="text-muted">Boundary, selected or typed</span>
        <textarea
          rows={2}
          className="field block w-full"
          value={draft.boundary ?? ''}
          onChange={({ target }) => change({ boundary: target.value || null })}
        />
      </label>
      {suggestions
        .filter((sentence) => sentence !== draft.boundary)
        .map((sentence) => (
          <button
            key={sentence}
            type="button"
            className="link block py-0.5 text-left wrap-anywhere"
            onClick={() => change({ boundary: sentence })}
          >
            Suggested: {visible(sentence)}
          </button>
        ))}
    </div>
  );
}
