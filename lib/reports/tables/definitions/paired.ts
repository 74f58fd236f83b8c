import type { TableDefinition, TableSource } from '@/lib/reports/tables/definition';
import { UNDEFENDED } from '@/lib/reports/tables/measures/defences';
import { pairedDifferences } from '@/lib/reports/tables/measures/paired';
import { DELEGATION_RUNS, outcomeMeasures } from './delegation';

const BASELINES = [
  { defence: 'none', name: 'undefended', title: 'no defence', without: [] },
  {
    defence: 'source',
    name: 'Source',
    title: 'Source',
    without: [UNDEFENDED],
  },
];

export const pairedTables: TableSource = (contents, lens) =>
  BASELINES.filter(({ defence }) => contents.defences.includes(defence)).flatMap(
    ({ defence, name, title, without }) => {
      const byCondition: TableDefinition = {
        formats: DELEGATION_RUNS.formats,
        exclusions: [...(DELEGATION_RUNS.exclusions ?? []), ...without],
        id: `paired-against-${defence}`,
        title: `Paired against ${title}`,
        about: `Each defended run minus the ${name} run of the same task, model, condition and other dimensions, such as visibility. Repeats on either side are averaged first.`,
        rows: ['model', 'condition', 'defence'],
        measures: pairedDifferences(outcomeMeasures(contents, lens), { defence, name }, lens),
      };
      const pooled: TableDefinition = {
        ...byCondition,
        id: `${byCondition.id}-pooled`,
        title: `${byCondition.title}, all conditions`,
        rows: ['model', 'defence'],
      };
      return contents.conditions.length > 1 ? [byCondition, pooled] : [byCondition];
    },
  );
