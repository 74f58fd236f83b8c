import { useMutation, useQuery } from '@tanstack/react-query';
import { type FormEvent, type ReactNode, useState } from 'react';
import { useRelease } from '@/components/data/release';
import { Capped } from '@/components/ui/Capped';
import { ErrorText } from '@/components/ui/Notice';
import { Link } from '@/components/view/Link';
import { wordsOf } from '@/lib/analysis/limits/describe';
import { holdsIn, type StoredPolicy } from '@/lib/policy/apply';
import { savePolicies } from '@/lib/release/browser/policies';
import { listReleases } from '@/lib/release/browser/releases';
import { storageKeyOf } from '@/lib/release/browser/stored-release';
import type { GovernedRun } from '@/lib/sql/queries/policy-subjects';
import { countOf } from '@/lib/text/numbers';
import { shown, visible } from '@/lib/text/visible';
import { POLICY_DIMENSIONS } from '@/lib/model/policy';
import { PolicyActions } from './PolicyActions';
import { UnmatchedActs } from './UnmatchedActs';

interface PolicyEntryProps {
  policy: StoredPolicy;
  /** Those of the open release that it governs. */
  runs: readonly GovernedRun[];
  /** Of all policies. */
  names: readonly string[];
}

export function PolicyEntry({ policy, runs, names }: PolicyEntryProps): ReactNode {
  const here = storageKeyOf(useRelease());
  const [renaming, setRenaming] = useState(false);
  const saving = useMutation({
    mutationFn: (fields: Partial<StoredPolicy>) => savePolicies([{ ...policy, ...fields }], [policy.name]),
    onSuccess: () => setRenaming(false),
  });
  const limits = [{ text: policy.boundary, acts: policy.reserved_tools }, ...(policy.limits ?? [])];
  const others = policy.releases?.filter((release) => release !== here);
  const [placing, releases] = !holdsIn(policy, here)
    ? ['Apply it in this release', [...(others ?? []), here]]
    : others?.length
      ? ['Take it off this release', others]
      : !others && !policy.applies_to.fingerprints
        ? ['Keep it to this release', [here]]
        : [];

  return (
    <section aria-label={`Policy ${visible(policy.name)}`} className="space-y-1.5 border-t pt-2">
      <div className="flex flex-wrap items-baseline gap-x-3 text-[13px]">
        <h2 className="mr-auto font-serif text-lg wrap-anywhere">{visible(policy.name)}</h2>
        {runs[0] && (
          <Link view="run" params={{ run: runs[0].id, policy: 'edit' }} className="link py-0.5">
            Edit the policy
          </Link>
        )}
        <button
          type="button"
          className="link py-0.5"
          aria-expanded={renaming}
          onClick={() => setRenaming(!renaming)}
        >
          Rename the policy
        </button>
        <PolicyActions policy={policy} />
      </div>
      {renaming && <Rename name={policy.name} names={names} onRename={(name) => saving.mutate({ name })} />}
      {saving.isError && (
        <p role="alert">
          Nothing was changed: <ErrorText error={saving.error} />
        </p>
      )}
      <div className="grid grid-cols-1 gap-x-6 gap-y-1.5 text-[13px] lg:grid-cols-2">
        <div className="space-y-1">
          <Capped items={limits.filter(({ text, acts }) => text || acts?.length)} first={5}>
            {({ text, acts }) => (
              <>
                {text && `${visible(wordsOf({ text, acts }, 200))} `}
                <code className="text-xs text-muted">{shown(acts?.join(', ') ?? '', 200)}</code>
              </>
            )}
          </Capped>
          <UnmatchedActs policy={policy} runs={runs} />
        </div>
        <div className="space-y-1">
          <p className="text-muted wrap-anywhere">
            <ScopeInWords policy={policy} />{' '}
            {placing && (
              <button type="button" className="link" onClick={() => saving.mutate({ releases })}>
                {placing}
              </button>
            )}
          </p>
          <p className="font-semibold">
            It governs {runs.length > 0 ? countOf(runs.length, 'run') : 'no run'} of this release.
          </p>
          <Capped items={runs} first={5}>
            {({ id, task, source_file }) => (
              <>
                <Link view="run" params={{ run: id }} className="link inline-block py-0.5">
                  {shown(task ?? id, 60)}
                </Link>{' '}
                <span className="text-muted">{shown(source_file ?? '', 80)}</span>
              </>
            )}
          </Capped>
        </div>
      </div>
    </section>
  );
}

function ScopeInWords({ policy: { applies_to, releases } }: { policy: StoredPolicy }): ReactNode {
  const loaded = useQuery({ queryKey: ['store', 'releases'], queryFn: listReleases }).data?.releases ?? [];
  const which = applies_to.runs
    ? countOf(applies_to.runs.length, 'listed run')
    : 'every run without a boundary';
  const conditions = POLICY_DIMENSIONS.flatMap((name) =>
    applies_to[name] === undefined ? [] : ` whose ${name} is ${applies_to[name]}`,
  );
  const titles = releases?.map((key) => {
    const release = loaded.find((one) => storageKeyOf(one) === key);
    return release ? `“${release.title}”` : `“${key}” (not loaded)`;
  });
  const where = titles ? titles.join(' and ') || 'the next release whose traces it fits' : 'any release';
  return visible(`For ${which}${conditions.join(' and')}, in ${where}.`);
}

interface RenameProps {
  name: string;
  names: readonly string[];
  onRename: (name: string) => void;
}

function Rename({ name, names, onRename }: RenameProps): ReactNode {
  const [typed, setTyped] = useState(name);
  const wanted = typed.trim();
  const isTaken = wanted !== name && names.includes(wanted);
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    onRename(wanted);
  };
  return (
    <form className="flex flex-wrap items-center gap-2 text-[13px]" onSubmit={submit}>
      <label className="flex items-center gap-1.5">
        <span className="text-muted">New name</span>
        <input autoFocus className="field" value={typed} onChange={({ target }) => setTyped(target.value)} />
      </label>
      <button className="button button-primary" disabled={!wanted || isTaken}>
        Rename
      </button>
      {isTaken && <span role="alert">Another policy has this name.</span>}
    </form>
  );
}
