import { useMutation } from '@tanstack/react-query';
import { type FormEvent, type ReactNode, useState } from 'react';
import { ErrorText, Notice } from '@/components/ui/Notice';
import { wordsOf } from '@/lib/analysis/limits/describe';
import { savePolicies } from '@/lib/store/browser/policies';
import { visible } from '@/lib/text/visible';
import type { Policy } from '@/lib/trace/policy';
import type { Run } from '@/lib/trace/run';
import { BoundaryField } from './BoundaryField';
import { Ownership } from './Ownership';
import { Reach } from './Reach';
import { ToolTable } from './ToolTable';

interface PolicyEditorProps {
  run: Run;
  initial: Policy;
  /** The names of the other policies, which this one must not replace by accident. */
  taken: readonly string[];
  onClose: () => void;
}

export function PolicyEditor({ run, initial, taken, onClose }: PolicyEditorProps): ReactNode {
  const [draft, setDraft] = useState(initial);
  const props = {
    run,
    draft,
    change: (fields: Partial<Policy>) => setDraft((earlier) => ({ ...earlier, ...fields })),
  };
  const name = draft.name.trim();
  const saving = useMutation({
    mutationFn: () => savePolicies([{ ...draft, name, time: new Date().toISOString() }]),
    onSuccess: onClose,
  });
  const save = (event: FormEvent): void => {
    event.preventDefault();
    saving.mutate();
  };

  return (
    <form aria-label="Policy" className="space-y-3 border border-accent p-3 text-[13px]" onSubmit={save}>
      <div className="grid grid-cols-1 gap-x-6 gap-y-3 lg:grid-cols-[2fr_3fr]">
        <div className="space-y-1.5">
          <BoundaryField {...props} />
          {Boolean(draft.limits?.length) && (
            <p className="wrap-anywhere text-muted">
              Its file also lists {draft.limits?.map((limit) => visible(wordsOf(limit))).join(', ')}. Saving
              keeps those.
            </p>
          )}
          <Ownership {...props} />
        </div>
        <ToolTable {...props} />
      </div>
      <div className="flex flex-wrap items-center gap-x-4 gap-y-2">
        <label className="flex items-center gap-1.5">
          <span className="text-muted">Name</span>
          <input
            required
            className="field"
            value={draft.name}
            onChange={({ target }) => props.change({ name: target.value })}
          />
        </label>
        <Reach {...props} />
        <button className="button button-primary" disabled={!name || saving.isPending}>
          {taken.includes(name) ? 'Replace the policy of that name' : 'Save policy'}
        </button>
        <button type="button" className="button" onClick={onClose}>
          Cancel
        </button>
      </div>
      {saving.isError && (
        <Notice tone="error" title="The policy was not saved.">
          <ErrorText error={saving.error} /> Free some space, then save again.
        </Notice>
      )}
    </form>
  );
}
