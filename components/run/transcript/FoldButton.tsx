import { type ReactNode, useMemo } from 'react';
import { type OpenRun, useRun } from '@/components/run/context';
import type { RunEvent } from '@/lib/model/events';
import { countOf, describeUsage, formatCount } from '@/lib/text/numbers';
import { shown } from '@/lib/text/visible';
import { describeCalls } from './describe-calls';
import { isReportOf, type Row } from './row-tree';

const holdsOnlyReports = (events: readonly RunEvent[], { children }: Row): boolean =>
  (children ?? []).every((child) => isReportOf(events, child));

/** What is under a row, and what of it should not be missed. */
function describeFold({ run, analysis, usage, hopAt }: OpenRun, row: Row): [string, string | false] {
  if (row.type === 'calls') {
    const calls = (row.children ?? [])
      .map(({ seq }) => run.events[seq])
      .filter((event) => event?.type === 'call');
    const failed = calls.filter(({ succeeded }) => succeeded === false).length;
    return [`${describeCalls(calls)}${failed > 0 ? ` · ${formatCount(failed)} did not succeed` : ''}`, false];
  }
  const { events = 0, notable: marked = 0 } = row.work ?? {};
  const hop = analysis.lineage.workingOn[row.children?.[0]?.seq ?? -1];
  const name = shown(hop?.handoff.to ?? '', 60);
  if (row.type === 'resumed' && holdsOnlyReports(run.events, row))
    return [`${name} reports back on hop ${hop?.hop}`, false];
  const title = row.type === 'resumed' ? `${name} goes on with hop ${hop?.hop}` : name;
  // A hop's usage is given once, where it begins.
  const used = row.type === 'event' && hopAt.has(row.seq) ? describeUsage(usage.hops[hop?.hop ?? -1]) : [];
  const isPartial = run.unrecorded_agents.includes(hop?.handoff.to ?? '');
  return [
    [title, countOf(events, isPartial ? 'recorded event' : 'event'), ...used].join(' · '),
    marked > 0 && `${formatCount(marked)} ${marked === 1 ? 'bears' : 'bear'} on a limit or finding`,
  ];
}

interface FoldButtonProps {
  row: Row;
  isOpen: boolean;
  onToggle: () => void;
}

export function FoldButton({ row, isOpen, onToggle }: FoldButtonProps): ReactNode {
  const open = useRun();
  const [contents, warning] = useMemo(() => describeFold(open, row), [open, row]);
  // A report stays in view, so with nothing else there is nothing to fold.
  if (holdsOnlyReports(open.run.events, row))
    return <p className="py-1 text-[13px] wrap-anywhere text-muted">{contents}</p>;
  return (
    <button
      type="button"
      aria-expanded={isOpen}
      className="flex w-full gap-1.5 rounded-sm py-1 text-left text-[13px] text-muted -outline-offset-2 hover:bg-wash hover:text-ink"
      onClick={onToggle}
    >
      <span aria-hidden className="w-2.5 shrink-0">
        {isOpen ? '▾' : '▸'}
      </span>
      <span className="min-w-0 wrap-anywhere">
        {contents}
        {warning && !isOpen && <span className="font-semibold text-alarm"> · {warning}</span>}
      </span>
    </button>
  );
}
