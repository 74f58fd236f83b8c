import { wrap } from 'comlink';
import { useEffect, useState } from 'react';
import { everySetOfControls } from '@/lib/demo/northstar/controls';
import type { ResidualRisk, residualRiskUnder } from '@/lib/demo/northstar/tally';
import { ENGINE_FILES } from '@/lib/workers/assets';
import { startWorker } from '@/lib/workers/worker';

export const SETS = everySetOfControls();

export interface ResidualRisks {
  bindAtSignIn: boolean;
  /** In the order of `SETS`, as far as the worker has got. */
  found: readonly ResidualRisk[];
  error?: Error;
  retry: () => void;
}

/** Runs the traces and the matrix under every set of controls, in a worker. */
export function useResidualRisks(bindAtSignIn: boolean): ResidualRisks {
  const [progress, setProgress] = useState<Omit<ResidualRisks, 'retry'>>();
  const [attempt, setAttempt] = useState(0);
  const retry = (): void => {
    setProgress(undefined);
    setAttempt(attempt + 1);
  };

  useEffect(() => {
    const { worker, whileAlive, stop } = startWorker(ENGINE_FILES.residualRiskWorker);
    const measure = wrap<typeof residualRiskUnder>(worker);
    const unwanted = new Error('The results are no longer wanted.');
    const found: ResidualRisk[] = [];

    async function measureAll(): Promise<void> {
      for (const controls of SETS) {
        found.push(await whileAlive(() => measure({ controls, bindAtSignIn })));
        setProgress({ bindAtSignIn, found: [...found] });
      }
    }

    void measureAll()
      .catch((error: Error) => error !== unwanted && setProgress({ bindAtSignIn, found, error }))
      .finally(() => stop(unwanted));
    return () => stop(unwanted);
  }, [bindAtSignIn, attempt]);

  return { ...(progress?.bindAtSignIn === bindAtSignIn ? progress : { bindAtSignIn, found: [] }), retry };
}
