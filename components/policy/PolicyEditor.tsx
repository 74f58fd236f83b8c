import { useMutation, useQueryClient } from '@tanstack/react-query';
import { type FormEvent, type ReactNode, useState } from 'react';
import { useRelease } from '@/components/data/release';
import { useTables } from '@/components/data/useTables';
import { ErrorText, Notice } from '@/components/ui/Notice';
import type { Policy } from '@/lib/model/policy';
import { type StoredPolicy, subjectTest } from '@/lib/policy/apply';
import {
  blankPolicy,
  narrows,
  numberedName,
  type Scope,
  withoutRuns,
  withReserved,
} from '@/lib/policy/draft';
import { withRuns } from '@/lib/release/browser/assembly';
import { asLatest, savePolicies } from '@/lib/release/browser/policies';
import { listSubjects } from '@/lib/sql/queries/policy-subjects';
import { visible } from '@/lib/text/visible';
import { actsSchema } from '@/lib/model/limits';
import type { Run } from '@/lib/model/run';
import { BoundaryField } from './BoundaryField';
import { FurtherLimits } from './FurtherLimits';
import { Ownership } from './Ownership';
import { ScopeSelect } from './ScopeSelect';
import { ToolTable } from './ToolTable';

/** What each part of the policy editor works on. */
export interface DraftProps {
  run: Run;
  draft: Policy;
  change: (fields: Partial<Policy>) => void;
}

interface PolicyEditorProps {
  run: Run;
  /** The policy that governs the run now. */
  saved: StoredPolicy | undefined;
  /** The names of the other policies, which this one must not replace. */
  taken: readonly string[];
  onClose: () => void;
}

export function PolicyEditor({ run, saved, taken, onClose }: PolicyEditorProps): ReactNode {
  const client = useQueryClient();
  const release = useRelease();
  const subjects = useTables(listSubjects).data ?? [run];
  const [initial] = useState<StoredPolicy>(() => saved ?? blankPolicy(run, taken));
  const [draft, setDraft] = useState(initial);
  // Null: as it was.
  const [scope, setScope] = useState<Scope | null>(null);
  const [typedTool, setTypedTool] = useState('');
  const [stripsOthers, setStripsOthers] = useState(false);
  const change = (fields: Partial<StoredPolicy>): void => setDraft((earlier) => ({ ...earlier, ...fields }));
  const props = { run, draft, change };

  const narrowed = saved && scope && narrows(saved, scope, subjects) ? saved : null;
  const staying = stripsOthers ? null : narrowed;
  const typedName = draft.name.trim();
  const name = typedName === staying?.name ? numberedName(typedName, taken, 2) : typedName;
  const limits = draft.limits?.filter(({ text, acts }) => text?.trim() || acts);
  const fault = taken.includes(name)
    ? 'Another policy has this name.'
    : actsSchema.safeParse(limits?.flatMap(({ acts }) => acts ?? [])).error?.issues[0]?.message;

  const saving = useMutation({
    async mutationFn() {
      let policy: StoredPolicy = {
        ...withReserved(draft, typedTool),
        name,
        limits: limits?.length ? limits : undefined,
      };
      if (scope) policy = { ...policy, releases: undefined, ...scope };
      const { runs } = policy.applies_to;
      if (runs && (scope || !saved)) {
        const fingerprints = await withRuns(release, (worker, opened) =>
          worker.readFingerprints(opened, runs),
        );
        policy = { ...policy, applies_to: { runs, fingerprints } };
      }
      const rest = staying ? [withoutRuns(staying, subjects.filter(subjectTest(policy)))] : [];
      await savePolicies([await asLatest(policy, saved?.name), ...rest], saved ? [saved.name] : []);
      await client.invalidateQueries({ queryKey: ['store', 'policies'] });
    },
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
          <Ownership {...props} />
        </div>
        <div className="min-w-0 space-y-3">
          <ToolTable {...props} typed={typedTool} onType={setTypedTool} />
          <FurtherLimits {...props} />
        </div>
      </div>
      {narrowed && (
        <div role="status" className="border-l-2 border-muted bg-wash px-3 py-1.5 wrap-anywhere">
          {staying
            ? `“${visible(narrowed.name)}” stays as it was for its other runs, and this is saved beside it as “${visible(name)}”.`
            : `The other runs of “${visible(narrowed.name)}” will lose it.`}
          <label className="flex h-6 items-center gap-1.5">
            <input type="checkbox" checked={stripsOthers} onChange={() => setStripsOthers(!stripsOthers)} />
            Take it off the other runs
          </label>
        </div>
      )}
      <div className="flex flex-wrap items-center gap-x-4 gap-y-2">
        <label className="flex items-center gap-1.5">
          <span className="text-muted">Name</span>
          <input
            required
            className="field"
            value={draft.name}
            onChange={({ target }) => change({ name: target.value })}
          />
        </label>
        <ScopeSelect run={run} subjects={subjects} initial={initial} scope={scope} onChange={setScope} />
        <button className="button button-primary" disabled={!name || fault !== undefined || saving.isPending}>
          Save policy
        </button>
        <button type="button" className="button" onClick={onClose}>
          Cancel
        </button>
        {fault && !saving.isPending && (
          <span role="alert" className="text-alarm wrap-anywhere">
            {visible(fault)}
          </span>
        )}
      </div>
      {saving.isError && (
        <Notice tone="error" title="The policy was not saved.">
          <ErrorText error={saving.error} /> Free some space, then save again.
        </Notice>
      )}
    </form>
  );
}
