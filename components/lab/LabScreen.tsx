import { type ReactNode, useState } from 'react';
import { Answered } from '@/components/data/Answered';
import { Notice } from '@/components/ui/Notice';
import { Link } from '@/components/view/Link';
import { useSearchParams } from '@/components/view/location';
import { cellName } from '@/lib/demo/northstar/cells';
import { visible } from '@/lib/text/visible';
import { type LabAddress, readAddress } from './address';
import { CellRun } from './CellRun';
import { ResidualRiskTable } from './ResidualRiskTable';
import { FaultTable } from './FaultTable';
import { FrictionTable } from './FrictionTable';
import { MatrixFigure } from './MatrixFigure';
import { MatrixTableLink } from './MatrixTableLink';
import { SwitchPanel } from './SwitchPanel';
import { useResidualRisks } from './useResidualRisks';
import { useMatrix } from './useMatrix';

/** The Lab. The URL holds its state: `controls`, `bind` and `cell`. */
export function LabScreen(): ReactNode {
  const address = readAddress(useSearchParams());
  if (!(address instanceof Error)) return <Lab {...address} />;
  return (
    <Notice page tone="error" title="The Lab cannot read this link.">
      {visible(address.message)}{' '}
      <Link view="lab" className="link">
        Start afresh
      </Link>
    </Notice>
  );
}

/** Stays mounted while a cell's run is open, so that the way back costs no second computation. */
function Lab({ switches, cell }: LabAddress): ReactNode {
  const matrix = useMatrix(switches);
  const risks = useResidualRisks(switches.bindAtSignIn);
  const [lastOpened, setLastOpened] = useState<string | null>(null);
  if (cell && cellName(cell) !== lastOpened) setLastOpened(cellName(cell));
  if (cell) return <CellRun cell={cell} switches={switches} />;

  return (
    <div className="space-y-3">
      <header className="flex flex-wrap items-baseline gap-x-4 gap-y-1">
        <h1 className="page-title">Lab</h1>
        <p className="text-muted">
          Northstar is a simulated shop with three scripted agents. Flip a switch, and every cell runs again
          in your browser. <MatrixTableLink />
        </p>
      </header>
      <div className="grid grid-cols-1 gap-x-8 gap-y-6 lg:grid-cols-[19rem_minmax(0,1fr)]">
        <SwitchPanel switches={switches} />
        <Answered query={matrix} waiting="Running…">
          {(experiment) => <MatrixFigure experiment={experiment} returnTo={lastOpened} />}
        </Answered>
      </div>
      <div className="grid grid-cols-1 gap-8 pt-5 xl:grid-cols-[minmax(0,10fr)_minmax(0,9fr)]">
        <div aria-busy={matrix.isPlaceholderData} className="space-y-8">
          {matrix.data && <FrictionTable experiment={matrix.data} />}
          {matrix.data && <FaultTable faults={matrix.data.faults} />}
        </div>
        <ResidualRiskTable risks={risks} current={switches.controls} />
      </div>
    </div>
  );
}
