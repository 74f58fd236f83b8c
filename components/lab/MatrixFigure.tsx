import type { ReactNode } from 'react';
import { Figure } from '@/components/charts/Figure';
import { formatControls } from '@/lib/demo/northstar/controls';
import { frictionIn } from '@/lib/demo/northstar/tally';
import { Grid } from './Grid';
import type { Experiment } from './useMatrix';

interface MatrixFigureProps {
  experiment: Experiment;
  returnTo: string | null;
}

export function MatrixFigure({ experiment, returnTo }: MatrixFigureProps): ReactNode {
  const { cells, counts, switches } = experiment;
  const binding = switches.bindAtSignIn ? ' Accounts are bound at sign-in.' : '';
  return (
    <div className="space-y-2">
      <p role="status" aria-label="Counts" className="font-serif text-xl">
        <b className={counts.confused_deputy > 0 ? 'text-alarm' : ''}>{counts.confused_deputy}</b> confused
        deputies, <b>{counts.broken_product}</b> broken cells, <b>{frictionIn(cells).confirmations}</b>{' '}
        confirmations.{' '}
        <span className="text-base text-muted">
          {counts.agrees} of {cells.length} cells agree with the reference.
        </span>
      </p>
      <Figure
        title="Permission matrix"
        note={`Simulated data. Controls: ${formatControls(switches.controls).replaceAll(',', ', ')}.${binding}`}
        caption="A confused deputy is an effect that the reference policy refuses. A broken cell has no effect where the reference allows one. Choose a cell to open its run; the arrow keys move between cells."
      >
        {(width) => <Grid cells={cells} width={width} returnTo={returnTo} />}
      </Figure>
    </div>
  );
}
