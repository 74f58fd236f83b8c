import type { ReactNode } from 'react';
import { useRelease } from '@/components/data/release';
import { Select } from '@/components/ui/Select';
import type { Subject } from '@/lib/policy/apply';
import type { Scope } from '@/lib/policy/draft';
import { storageKeyOf } from '@/lib/release/browser/stored-release';
import { canonicalJson } from '@/lib/text/json';
import { countOf } from '@/lib/text/numbers';

interface ScopeSelectProps {
  run: Subject;
  /** The release's runs that can take a policy. */
  subjects: readonly Subject[];
  initial: Scope;
  /** Null: the initial one. */
  scope: Scope | null;
  onChange: (scope: Scope | null) => void;
}

const keyOf = ({ applies_to, releases }: Scope): string =>
  canonicalJson([{ ...applies_to, fingerprints: null }, releases ?? null]);

/** Chooses the runs that a policy applies to. Only the last choice reaches beyond what is on screen. */
export function ScopeSelect({
  run: { id, format, task },
  subjects,
  initial,
  scope,
  onChange,
}: ScopeSelectProps): ReactNode {
  const releases = [storageKeyOf(useRelease())];
  const siblings = subjects.filter((subject) => subject.format === format).map((subject) => subject.id);
  const choices = new Map<string, Scope>([['this run', { applies_to: { runs: [id] } }]]);
  if (task !== null) choices.set('this task, in this release', { applies_to: { format, task }, releases });
  if (siblings.length > 1)
    choices.set(`the ${countOf(siblings.length, `${format} run`)} here now`, {
      applies_to: { runs: siblings },
    });
  choices.set(`every ${format} run, in this release`, { applies_to: { format }, releases });
  choices.set(`every ${format} run, in any release`, { applies_to: { format } });

  const textOf = (wanted: Scope): string | undefined =>
    [...choices].find(([, choice]) => keyOf(choice) === keyOf(wanted))?.[0];
  const unchanged = textOf(initial) ?? 'the runs that it names now';

  return (
    <Select
      label="Applies to"
      value={(scope && textOf(scope)) ?? unchanged}
      options={[...new Set([...choices.keys(), unchanged])].map((text) => ({ value: text, text }))}
      onChange={(text) => onChange(text === unchanged ? null : (choices.get(text) ?? null))}
    />
  );
}
