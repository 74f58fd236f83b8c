import { useKeys } from './useKeys';

/** Calls `move` with -1 for ← and 1 for →. */
export function useArrowKeys(unit: string, move: (by: number) => void): void {
  const moving = (by: number) => (): void => move(by);
  useKeys([
    { key: 'ArrowLeft', does: `Previous ${unit}`, press: moving(-1) },
    { key: 'ArrowRight', does: `Next ${unit}`, press: moving(1) },
  ]);
}
