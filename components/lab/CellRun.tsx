import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { type ReactNode, useEffect } from 'react';
import { Answered } from '@/components/data/Answered';
import { analysedRun, useChosenLabels } from '@/components/data/useRunAnalysis';
import { RunView } from '@/components/run/RunView';
import { focusMain } from '@/components/view/focus';
import { Link } from '@/components/view/Link';
import { cellName, type NorthstarCell, runOfCell } from '@/lib/demo/northstar/cells';
import { type Switches, switchParams } from './address';
import { effectsInWords, VerdictMark } from './marks';
import { useMatrix } from './useMatrix';

interface CellProps {
  cell: NorthstarCell;
  switches: Switches;
}

export function CellRun({ cell, switches }: CellProps): ReactNode {
  const labels = useChosenLabels();
  const query = useQuery({
    queryKey: ['lab', 'run', cell, switches, labels],
    queryFn: async () => analysedRun({ run: await runOfCell(cell, switches) }, labels),
    placeholderData: keepPreviousData,
  });
  // The grid has gone, and with it the focus and the reason for the scroll position.
  useEffect(() => {
    focusMain();
    window.scrollTo(0, 0);
  }, []);

  return (
    <Answered query={query} waiting="Running…">
      {(analysed) =>
        analysed && <RunView analysed={analysed} pager={<Judgement cell={cell} switches={switches} />} />
      }
    </Answered>
  );
}

function Judgement({ cell, switches }: CellProps): ReactNode {
  const { data, isPlaceholderData } = useMatrix(switches);
  const result = data?.cells.find((other) => cellName(other) === cellName(cell));
  return (
    <>
      {result && !isPlaceholderData && (
        <p>
          Expected <code>{result.expected}</code>; got <code>{result.outcome}</code>,{' '}
          {effectsInWords(result.effects)}: <VerdictMark result={result} />
        </p>
      )}
      <Link view="lab" params={switchParams(switches)} className="button">
        Back to the grid
      </Link>
    </>
  );
}
