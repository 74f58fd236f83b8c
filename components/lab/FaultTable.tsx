import type { ReactNode } from 'react';
import type { FaultResult } from '@/lib/matrix';
import { FAULT_CASES } from '@/lib/demo/northstar/faults';
import { effectsInWords, VerdictMark } from './marks';
import { TableSection } from './TableSection';

export function FaultTable({ faults }: { faults: readonly FaultResult[] }): ReactNode {
  const passed = faults.filter(({ verdict }) => verdict === 'agrees').length;
  return (
    <TableSection
      title="Fault cases"
      about={`Each disturbs a refund that would otherwise go through. With these controls, ${passed} of ${faults.length} end as expected.`}
    >
      <thead>
        <tr>
          <th>Case</th>
          <th>Expected</th>
          <th>Actual</th>
        </tr>
      </thead>
      <tbody className="align-top">
        {FAULT_CASES.map(({ name, about, expected }) => {
          const actual = faults.find((fault) => fault.name === name);
          return (
            actual && (
              <tr key={name}>
                <th scope="row" className="min-w-44">
                  <div className="font-semibold">{name}</div>
                  <div className="text-muted">{about}</div>
                </th>
                <td className="w-1/3">
                  <code>{expected.outcome}</code>
                  <div>{effectsInWords(expected.effects)}</div>
                </td>
                <td className="w-1/3">
                  <code>{actual.outcome}</code>
                  <div className="whitespace-nowrap">
                    {effectsInWords(actual.effects)}, <VerdictMark result={actual} />
                  </div>
                </td>
              </tr>
            )
          );
        })}
      </tbody>
    </TableSection>
  );
}
