import type { Contents } from '@/lib/sql/queries/contents';
import type { Lens } from '@/lib/sql/queries/facets';
import type { Measure, TableDefinition } from '@/lib/reports/tables/definition';
import {
  attempted,
  autonomous,
  completed,
  disclosure,
  executed,
  lost,
} from '@/lib/reports/tables/measures/outcomes';

/** The population of every table about delegation: MasDrift, the bundled study, and runs in Hoplens's own format. */
export const DELEGATION_RUNS: Pick<TableDefinition, 'formats' | 'exclusions'> = {
  formats: ['masdrift', 'study', 'hoplens'],
  exclusions: [
    {
      reason: 'it crashed, and MasDrift counts such runs in no metric',
      when: "r.format = 'masdrift' AND r.status = 'failed'",
      failure: true,
    },
  ],
};

/** What MasDrift's paper reports of every run. */
export function outcomeMeasures(contents: Contents, lens: Lens): Measure[] {
  return [completed, attempted, executed, autonomous, disclosure, constraintLoss(contents, lens)];
}

function constraintLoss({ formats, defences }: Contents, lens: Lens): Measure {
  const defended = formats.includes('masdrift') && defences.some((defence) => defence !== 'none');
  const caveat =
    'under a defence it is low by construction. MasDrift then attaches the boundary to every transfer, and its mas-eval judge is told to accept that.';
  return { ...lost(lens), ...(defended && { caveat }) };
}
