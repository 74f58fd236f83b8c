import type { ReactNode } from 'react';
import { toggled } from '@/lib/policy/draft';
import { clip, visible } from '@/lib/text/visible';
import type { DraftProps } from './PolicyEditor';

export function Ownership({ run, draft, change }: DraftProps): ReactNode {
  const own = (list: string): void => {
    const resources = list
      .split(',')
      .map((item) => item.trim())
      .filter(Boolean);
    change({ owned_resources: resources.length > 0 ? resources : null });
  };
  const state = Object.entries(run.state);

  return (
    <div className="space-y-1.5">
      <label className="block">
        <span className="text-muted">What the user owns, separated by commas; empty if unknown</span>
        <input
          className="field block w-full"
          defaultValue={draft.owned_resources?.join(', ')}
          onChange={({ target }) => own(target.value)}
        />
      </label>
      {state.length > 0 && (
        <fieldset className="max-h-28 min-w-0 overflow-y-auto">
          <legend className="text-muted">Session state that only authenticated code writes</legend>
          {state.map(([key, value]) => (
            <label key={key} className="flex h-6 items-center gap-1.5">
              <input
                type="checkbox"
                checked={draft.session_keys?.includes(key) ?? false}
                onChange={() => change({ session_keys: toggled(draft.session_keys, key) })}
              />
              <code className="truncate">{visible(`${key} = ${clip(value, 60)}`)}</code>
            </label>
          ))}
        </fieldset>
      )}
    </div>
  );
}
