import { type ReactNode, useMemo } from 'react';
import { type OpenRun, useRun } from '@/components/run/context';
import { type CallKind, kindOfCall, partsOfCall } from '@/lib/acts/call-parts';
import type { Call, RunEvent } from '@/lib/model/events';
import { countOf, describeUsage, formatCount } from '@/lib/text/numbers';
import { groupBy } from '@/lib/text/order';
import { shown } from '@/lib/text/visible';
import { isReportOf, type Row } from './row-tree';

const NOUNS: Partial<Record<CallKind, [string, string]>> = {
  read: ['read', 'reads'],
  edit: ['edit', 'edits'],
  shell: ['shell', 'shell'],
  fetch: ['fetch', 'fetches'],
};
const MOST_NAMED = 4;
const MOST_SUBJECTS = 3;

/** A file's name, or the first words of a command. */
function subjectOf(call: Call): string | undefined {
  const { path, patch, command } = partsOfCall(call);
  const file = path ?? /^\*\*\* \w+ File: (.+)/m.exec(patch ?? '')?.[1];
  const opening = /^(?:(?:ba|z)?sh -l?c ')?(?:cd \S+ && )?([\w./-]+(?: [a-z][a-z-]*(?!\S))?)/;
  return file?.split(/[/\\]/).at(-1) ?? opening.exec(command ?? '')?.[1];
}

/** "(git status, npm test…)". Only the first few calls are looked at, and a command may go on. */
function describeSubjects(calls: readonly Call[]): string {
  const subjects = [...new Set(calls.slice(0, 20).flatMap((call) => subjectOf(call) ?? []))];
  const isAll =
    subjects.length <= MOST_SUBJECTS && calls.length <= 20 && calls.every((call) => partsOfCall(call).path);
  const named = subjects.slice(0, MOST_SUBJECTS).map((subject) => shown(subject, 32));
  return named.length > 0 ? ` (${named.join(', ')}${isAll ? '' : '…'})` : '';
}

/** "14 calls: 9 reads, 4 edits, 1 shell". A tool of no known kind goes by its name. */
function describeCalls(calls: readonly Call[]): string {
  const kinds = [...groupBy(calls, (call) => NOUNS[kindOfCall(call)] ?? call.tool)].sort(
    ([, a], [, b]) => b.length - a.length,
  );
  const named = kinds
    .slice(0, MOST_NAMED)
    .map(([noun, same]) =>
      typeof noun === 'string'
        ? `${formatCount(same.length)} ${shown(noun, 40)}`
        : countOf(same.length, ...noun) + describeSubjects(same),
    );
  const others = kinds.slice(MOST_NAMED).reduce((sum, [, { length }]) => sum + length, 0);
  return `${countOf(calls.length, 'call')}: ${[...named, ...(others > 0 ? [countOf(others, 'other')] : [])].join(', ')}`;
}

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
