import type { ReactNode } from 'react';
import { Answered } from '@/components/data/Answered';
import { useTables } from '@/components/data/useTables';
import { Notice } from '@/components/ui/Notice';
import { listGoverned } from '@/lib/sql/queries/policy-subjects';
import { countOf } from '@/lib/text/numbers';
import { compareText } from '@/lib/text/order';
import { visible } from '@/lib/text/visible';
import { PolicyEntry } from './PolicyEntry';
import { usePolicies } from './usePolicies';

/** Every policy in this browser, and the runs of the open release that each governs. */
export function PoliciesScreen(): ReactNode {
  const stored = usePolicies();
  const counting = useTables(listGoverned);

  return (
    <div className="space-y-3">
      <h1 className="page-title">Policies</h1>
      <Answered query={stored} waiting="Reading the policies…">
        {(policies) => (
          <Answered query={counting}>
            {(governed) => {
              const names = policies.map(({ name }) => name);
              const packed = counting.isPlaceholderData
                ? []
                : [...governed].filter(([name]) => !names.includes(name));
              return (
                <div className="space-y-3">
                  {policies.length === 0 && (
                    <Notice title="This browser holds no policy.">
                      Choose “Set a policy” on the page of a run whose trace states no boundary, or drop a
                      policy’s file here.
                    </Notice>
                  )}
                  {policies
                    .toSorted((a, b) => compareText(a.name, b.name))
                    .map((policy) => (
                      <PolicyEntry
                        key={policy.name}
                        policy={policy}
                        runs={governed.get(policy.name) ?? []}
                        names={names}
                      />
                    ))}
                  {packed.map(([name, runs]) => (
                    <p key={name} className="border-t pt-2 text-muted wrap-anywhere">
                      “{visible(name)}” came with this release’s files and governs{' '}
                      {countOf(runs.length, 'run')}. Change it there, or set a policy of your own over it.
                    </p>
                  ))}
                </div>
              );
            }}
          </Answered>
        )}
      </Answered>
    </div>
  );
}
