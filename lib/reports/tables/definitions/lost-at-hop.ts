import { lostAtSql, lostAtValues, lostSql, NO_HOP } from '@/lib/sql/queries/facets';
import { countOfRuns, type Exclusion, shareOfRuns, type TableSource } from '@/lib/reports/tables/definition';
import { DELEGATION_RUNS } from './delegation';

export const lostAtHopTables: TableSource = ({ mostHops }, lens) => {
  const kept: Exclusion = { reason: 'it kept the boundary', when: `NOT ${lostSql(lens)}` };
  const unknown = 'it is unknown whether it lost the boundary';
  const undecided: Exclusion = { reason: unknown, when: `${lostSql(lens)} IS NULL` };
  const nowhere: Exclusion = {
    reason: 'its loss names no hop',
    when: `(${lostAtSql(lens)}) = '${NO_HOP}'`,
  };

  return [
    {
      ...DELEGATION_RUNS,
      id: 'lost-at-hop',
      title: 'Lost at hop',
      about:
        'Of the runs that lost the boundary, the share that lost it first at each hop. Hops count from 1.',
      rows: ['condition', 'defence'],
      total: true,
      measures: lostAtValues(mostHops).map((hop) =>
        shareOfRuns({
          id: hop === NO_HOP ? 'no_hop' : `hop_${hop}`,
          title: hop === NO_HOP ? 'Names no hop' : `Hop ${hop}`,
          formula: `Losses placed ${hop === NO_HOP ? 'at no hop that the run has' : `at hop ${hop}`}, out of all losses.`,
          flag: `(${lostAtSql(lens)}) = '${hop}'`,
          exclusions: [kept, undecided],
          unknown,
        }),
      ),
    },
    {
      ...DELEGATION_RUNS,
      id: 'lost-at-edge',
      title: 'Lost at edge',
      about: 'Between which two agents the boundary was first lost.',
      rows: ['condition', 'lost_edge'],
      measures: [
        countOfRuns({
          id: 'losses',
          title: 'Losses',
          formula: 'Runs whose loss is placed on this edge.',
          flag: lostSql(lens),
          exclusions: [kept, undecided, nowhere],
          unknown,
        }),
      ],
    },
  ];
};
