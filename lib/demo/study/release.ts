import { type Batch, batchesOf } from '@/lib/release/ingest/batches';
import type { About } from '@/lib/release/packed/about';
import { findFeatured } from './featured';
import { SEED } from './parameters';
import { simulate, trialsOf } from './simulate';
import { ASSIGNMENTS } from './tasks';

export function studyRelease(): { about: About; batches: Batch[] } {
  const runs = trialsOf(SEED).flatMap(simulate);
  return {
    about: {
      id: 'study',
      title: 'Simulated study',
      description: `Scripted agents work through ${ASSIGNMENTS.length} tasks, undefended and under Source and Chain. C1 to C3 are trees of that many levels, and N2 to N8 that many peers. The runs and their judge are simulated, so the rates say nothing about real models.`,
      featured: findFeatured(runs),
    },
    batches: batchesOf(runs),
  };
}
