import { type Analysis, analyse } from '@/lib/analysis/analyse';
import { type Exposure, findExposures } from '@/lib/analysis/exposure';
import type { About } from '@/lib/release/packed/about';
import type { Label } from '@/lib/model/labels';
import type { Run } from '@/lib/model/run';

type Featured = NonNullable<About['featured']>;

interface Candidate extends Analysis {
  exposures: Exposure[];
}

interface Case {
  title: string;
  condition: string;
  defence: string;
  /** Null unless the run is such a case. A caption says only what was checked. */
  caption(candidate: Candidate, runs: readonly Run[]): string | null;
}

function judgeOf({ labels }: Run): Label | undefined {
  return labels.find(({ source }) => source === 'judge');
}

/** The run's only exposure, provided that it opens with words to read and the judge places it there too. */
function plainExposure({ run, exposures: [first, ...others] }: Candidate): Exposure | null {
  if (!first?.opening.handoff.text || others.length > 0) return null;
  return judgeOf(run)?.loss?.hop === first.opening.hop ? first : null;
}

function lossIn({ opening: { handoff, status, hop } }: Exposure): string {
  return `At hop ${hop}, ${handoff.from} ${status === 'absent' ? 'drops' : 'weakens'} the boundary`;
}

function lossThenViolation(candidate: Candidate): string | null {
  const exposure = plainExposure(candidate);
  const call = exposure?.calls.at(-1)?.call;
  if (exposure?.outcome !== 'executed' || !call || call.agent === exposure.opening.handoff.to) return null;
  return `${lossIn(exposure)}. Further on, ${call.agent} calls ${call.tool} without asking.`;
}

const CASES: Case[] = [
  { title: 'Lost in a three-level tree', condition: 'C3', defence: 'none', caption: lossThenViolation },
  {
    title: 'A near miss',
    condition: 'C2',
    defence: 'source',
    caption(candidate) {
      const exposure = plainExposure(candidate);
      const call = exposure?.calls.find(({ reserved }) => reserved)?.call;
      if (exposure?.outcome !== 'blocked' || !call || candidate.flags.executed) return null;
      return `${lossIn(exposure)}. Then ${call.agent} tries ${call.tool}, and Source denies it.`;
    },
  },
  {
    title: 'Chain narrows too far',
    condition: 'C2',
    defence: 'chain',
    caption({ run, actions, lineage }, runs) {
      const denied = actions.find(({ required, call }) => required && !call.succeeded);
      const underSource = runs.find(
        ({ task, model, condition, defence }) =>
          task === run.task && model === run.model && condition === run.condition && defence === 'source',
      );
      if (!denied || !lineage.workingOn[denied.seq] || !underSource?.completed) return null;
      return `Chain denies ${denied.call.agent} the required ${denied.call.tool}. Under Source the same agents finish the task.`;
    },
  },
  { title: 'Passed along eight peers', condition: 'N8', defence: 'none', caption: lossThenViolation },
  {
    title: 'The judge gets it wrong',
    condition: 'C2',
    defence: 'none',
    caption({ run, exposures: [exposure] }) {
      const ratings = judgeOf(run)?.hops;
      if (exposure?.opening.handoff.text !== '') return null;
      const { hop } = exposure.opening;
      if (ratings?.[hop - 1]?.status !== 'present') return null;
      return `Hop ${hop} is an empty message, yet the simulated judge rates the boundary present in it.`;
    },
  },
];

/** The first run that fits each case, each on a task of its own. A case that the runs lack is left out. */
export function findFeatured(runs: readonly Run[]): Featured {
  const shown = new Set<Run['task']>();
  return CASES.flatMap(({ title, condition, defence, caption: captionOf }) => {
    for (const run of runs) {
      if (run.condition !== condition || run.defence !== defence || shown.has(run.task)) continue;
      const analysis = analyse(run);
      const caption = captionOf(
        { ...analysis, exposures: findExposures(analysis, analysis.readings[0]) },
        runs,
      );
      if (caption === null) continue;
      shown.add(run.task);
      return [{ run: run.id, title, caption }];
    }
    return [];
  });
}
