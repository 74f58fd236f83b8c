import { FINDINGS } from '@/lib/analysis/findings/catalogue';
import type { Row, TableName } from './schema';

/** Analysis that costs far more than reading a run. Base facts need none of it. */
interface Pass {
  /** Raise it when the pass would now give other rows. */
  version: number;
  /** The tables that have no rows of a run until this pass has seen it. */
  tables: readonly TableName[];
  /** The columns of base tables that are NULL until then. */
  columns?: { [Table in TableName]?: readonly (keyof Row<Table>)[] };
}

const passes = {
  limits: {
    version: 8,
    tables: [
      'hop_labels',
      'blind_labels',
      'losses',
      'depth_losses',
      'exposures',
      'verdicts',
      'limits',
      'limit_statuses',
      'limit_calls',
      'limit_acts',
      'limit_labels',
    ],
    columns: {
      runs: [
        'attempted',
        'executed',
        'autonomous',
        'lost',
        'lost_at_hop',
        'lost_at_depth',
        'reported_lost',
        'reported_lost_at_hop',
        'near_miss',
      ],
      handoffs: ['status', 'label_source', 'disputed'],
      calls: ['reserved', 'autonomous'],
    },
  },
  provenance: { version: 3, tables: ['designations', 'findings'] },
  replay: { version: 1, tables: ['replays'] },
} satisfies Record<string, Pass>;

export type PassName = keyof typeof passes;

/** In order: each builds on all those before it. */
export const PASSES: Record<PassName, Pass> = passes;

export const ALL_PASSES = Object.keys(PASSES) as readonly PassName[];

/** Raise it when an importer would now give other runs, or base facts or their encoding change. */
const BASE_VERSION = 21;

/** Stored facts carry this stamp, and are derived again under any other. A new finding raises it by itself. */
export const ANALYSIS_VERSION = ALL_PASSES.reduce(
  (sum, name) => sum + PASSES[name].version,
  BASE_VERSION + Object.keys(FINDINGS).length,
);
