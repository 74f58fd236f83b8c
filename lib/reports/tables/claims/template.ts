import { DEFAULT_LABELS, UNREVIEWED_LABELS } from '@/lib/analysis/boundary';
import type { Table } from '@/lib/reports/tables/compute';
import { omitsFailed } from '@/lib/reports/tables/definition';
import { toCsv } from '@/lib/text/csv';
import { CLAIMS_FORMAT_VERSION, UNFILLED } from './file';
import { pairsText } from './names';

const HEADER = [
  'hoplens_claims',
  'table',
  'row',
  'column',
  'value',
  'n',
  'citation',
  'basis',
  'labels',
  'failed',
  'filter',
];

/**
 * A claims file with a line for each cell that has a value, and the settings that it was counted with. The values are
 * left to be filled in: Hoplens's own would match without anything having been checked.
 */
export function claimsTemplate(tables: readonly Table[]): string {
  const lines = tables.flatMap(({ definition, options, rows }) => {
    const { basis, labels, chosen } = options.filter;
    const settings = [
      basis,
      labels === DEFAULT_LABELS || labels === UNREVIEWED_LABELS ? null : labels,
      omitsFailed(definition, options) ? 'omit' : 'keep',
      pairsText(
        Object.entries(chosen).flatMap(([name, values]) => values.map((value) => [name, value] as const)),
      ),
    ];
    return rows
      .flatMap(({ cells }) => cells)
      .filter(({ value }) => value !== null)
      .map(({ address: { row, measure } }) => {
        const place = [definition.id, pairsText(Object.entries(row)) || 'all', measure];
        return [CLAIMS_FORMAT_VERSION, ...place, UNFILLED, null, null, ...settings];
      });
  });
  return toCsv([HEADER, ...lines]);
}
