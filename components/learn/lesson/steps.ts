import { setParams, useParams } from '@/components/view/location';
import { useArrowKeys } from '@/components/keys/useArrowKeys';

function stepIn(params: URLSearchParams, last: number): number {
  return Math.min(Math.max(Math.trunc(Number(params.get('step'))) || 1, 1), last);
}

/** The step that the URL names, from 1 to `last`. The arrow keys move it. */
export function useStep(last: number): number {
  useArrowKeys('step', (by, params) => {
    const step = stepIn(params, last) + by;
    if (step >= 1 && step <= last) setParams({ step }, { replace: true });
  });
  return stepIn(useParams(), last);
}
