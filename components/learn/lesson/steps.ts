import { currentSearchParams, readParams, setParams, useSearchParams } from '@/components/view/location';
import { LEARN } from '@/components/view/params';
import { useArrowKeys } from '@/components/keys/useArrowKeys';

function stepIn(params: URLSearchParams, last: number): number {
  return Math.min(readParams(LEARN, params).step || 1, last);
}

/** The step that the URL names, from 1 to `last`. The arrow keys move it. */
export function useStep(last: number): number {
  useArrowKeys('step', (by) => {
    const step = stepIn(currentSearchParams(), last) + by;
    if (step >= 1 && step <= last) setParams({ step }, { replace: true });
  });
  return stepIn(useSearchParams(), last);
}
