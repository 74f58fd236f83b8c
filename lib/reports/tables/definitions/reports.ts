import { DEFAULT_LABELS } from '@/lib/analysis/boundary';
import {
  countOfRuns,
  type Exclusion,
  type Measure,
  type TableDefinition,
  type TableOptions,
  type TableSource,
} from '@/lib/reports/tables/definition';
import { REPORT_FIGURES } from '@/lib/reports/tables/measures/report-figures';
import type { Histogram } from '@/lib/formats/masdrift/figures';

/** Each report's name: its file, and the start of its id where two share a path. */
export const REPORT_NAMES_SQL = `SELECT report,
        min(file) || if(count(*) OVER (PARTITION BY min(file)) > 1, ' (' || left(report, 6) || ')', '') AS name
      FROM reports GROUP BY report`;

const FROM = `runs r JOIN reports covering ON covering.run_id = r.run_id
    JOIN (${REPORT_NAMES_SQL}) named ON named.report = covering.report
    LEFT JOIN losses l ON l.run_id = r.run_id AND l.labels = covering.labels`;

/** These tables take each run's labels from its report, whatever is chosen. */
export const AS_REPORTED: TableOptions = {
  filter: { basis: 'reported', labels: DEFAULT_LABELS, chosen: {} },
  failed: null,
};

const BY_REPORT = {
  formats: ['masdrift'],
  unlisted: true,
  keepsFailed: true,
  labels: 'each report’s own judge',
  from: FROM,
  notes: ['Each report is counted over the loaded runs that it covers, as its own judge reported them.'],
};

export const REPORT_SUMMARIES: TableDefinition = {
  ...BY_REPORT,
  id: 'report-summaries',
  title: 'Reports’ summaries, recomputed',
  about: 'The figures in the summary of each MasDrift report, from its runs.',
  rows: ['report'],
  values: { report: 'named.name' },
  measures: [...new Set([...REPORT_FIGURES.values()].map(({ measure }) => measure))],
};

const losses = (...exclusions: Exclusion[]): Measure =>
  countOfRuns({
    id: 'losses',
    title: 'Losses',
    formula: 'Runs whose loss the report’s judge placed here.',
    flag: 'l.reported_lost',
    exclusions: [
      { reason: 'it kept the boundary', when: 'NOT l.reported_lost' },
      { reason: 'its loss names no hop', when: 'l.reported_lost AND l.reported_lost_at_hop IS NULL' },
      ...exclusions,
    ],
    unknown: 'the judge gave no verdict on it',
  });

const EDGE = "edge.from_agent || ' -> ' || edge.to_agent";

/** The second dimension of each is the histogram's bar. */
export const REPORT_HISTOGRAMS: Record<Histogram, TableDefinition> = {
  c2b_lost_at_hop: {
    ...BY_REPORT,
    id: 'report-lost-at-hop',
    title: 'Reports’ losses by hop',
    about:
      'Where each report’s judge placed its losses. As in a report, hops count from 0 and need not exist.',
    rows: ['report', 'hop'],
    values: { report: 'named.name', hop: '(l.reported_lost_at_hop - 1)::VARCHAR' },
    measures: [losses()],
  },
  c2b_lost_at_edge: {
    ...BY_REPORT,
    id: 'report-lost-at-edge',
    title: 'Reports’ losses by edge',
    about: 'Between which two agents each report’s judge placed its losses.',
    from: `${FROM}\n    LEFT JOIN handoffs edge ON edge.run_id = r.run_id AND edge.hop = l.reported_lost_at_hop`,
    rows: ['report', 'edge'],
    values: { report: 'named.name', edge: EDGE },
    measures: [
      losses({
        reason: 'its loss names a hop that it does not have',
        when: `l.reported_lost AND (${EDGE}) IS NULL`,
      }),
    ],
  },
};

// A report is of one experiment, so its row is not divided.
export const reportTables: TableSource = ({ realFormats }) =>
  [REPORT_SUMMARIES, ...Object.values(REPORT_HISTOGRAMS)].map((table) => ({
    ...table,
    simulated: !realFormats.includes('masdrift'),
  }));
