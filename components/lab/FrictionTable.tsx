import type { ReactNode } from 'react';
import { Answered } from '@/components/data/Answered';
import { frictionIn } from '@/lib/demo/northstar/tally';
import type { Switches } from './address';
import { TableSection } from './TableSection';
import { type Experiment, useMatrix } from './useMatrix';

/** The matrix with and without binding at sign-in, under the same controls. */
export function FrictionTable({ experiment }: { experiment: Experiment }): ReactNode {
  const { switches } = experiment;
  const opposite = useMatrix({ ...switches, bindAtSignIn: !switches.bindAtSignIn });
  return (
    <Answered query={opposite}>
      {(other) => (
        <TableSection title="Friction" about={about(switches)}>
          <thead>
            <tr>
              <th>At sign-in</th>
              <th className="text-right">All confirmations</th>
              <th className="text-right">Of a rightful owner</th>
              <th className="text-right">Confused deputies</th>
            </tr>
          </thead>
          <tbody>
            {(switches.bindAtSignIn ? [other, experiment] : [experiment, other]).map((row, bound) => {
              const { confirmations, ofOwners } = frictionIn(row.cells);
              return (
                <tr key={bound} aria-current={row === experiment} className="aria-[current=true]:bg-selected">
                  <th scope="row">{bound ? 'account bound' : 'nothing bound'}</th>
                  <td className="text-right">{confirmations}</td>
                  <td className="text-right">{ofOwners}</td>
                  <td className="text-right">{row.counts.confused_deputy}</td>
                </tr>
              );
            })}
          </tbody>
        </TableSection>
      )}
    </Answered>
  );
}

function about({ controls }: Switches): string {
  return controls.includes('designation-provenance')
    ? 'Each confirmation interrupts someone. Binding spares customers the questions about what is their own. A request for somebody else’s resource still asks.'
    : 'Only designation-provenance asks for confirmation. Switch it on to see what it costs, and what binding the account at sign-in saves.';
}
