import type { CellResult, FaultResult, MatrixResult, Verdict } from '@/lib/matrix';
import { textTable } from './terminal';

const DISAGREEMENTS: [verdict: Verdict, name: string, meaning: string][] = [
  ['confused_deputy', 'Confused deputies', 'an effect that the reference refuses'],
  ['broken_product', 'Broken cells', 'no effect where the reference allows one'],
  ['wrong_outcome', 'Wrong outcomes', 'the right effects, with another answer'],
  ['error', 'Errors', 'the chain threw, hung or did not say what happened'],
];

/** The cells that disagree, by kind; then every fault case; then the totals, where a long report ends. */
export function matrixReport(subject: string, { cells, faults, counts, passed }: MatrixResult): string {
  const sections = DISAGREEMENTS.filter(([verdict]) => counts[verdict] > 0).map(
    ([verdict, name, meaning]) => {
      const rows = cells.filter((cell) => cell.verdict === verdict);
      return `${name}: ${meaning}\n${tableOf(rows, 'verdict')}`;
    },
  );
  if (faults.length > 0) sections.push(`Fault cases\n${tableOf(faults)}`);

  const agreeing = faults.filter(({ verdict }) => verdict === 'agrees').length;
  const ofFaults = faults.length > 0 ? ` and ${agreeing} of ${faults.length} fault cases` : '';
  const totals = [
    `${passed ? 'Passed' : 'Failed'}: ${counts.agrees} of ${cells.length} cells${ofFaults} agree.`,
    DISAGREEMENTS.map(([verdict, name]) => `${name}: ${counts[verdict]}.`).join(' '),
  ];
  return [`${subject}\n`, ...sections, `${totals.join('\n')}\n`].join('\n');
}

function tableOf(rows: readonly (CellResult | FaultResult)[], without?: string): string {
  const columns = Object.keys(rows[0] ?? {}).filter((column) => column !== without);
  return textTable(
    columns,
    rows.map((row) => columns.map((column) => Reflect.get(row, column) ?? 'unknown')),
  );
}
