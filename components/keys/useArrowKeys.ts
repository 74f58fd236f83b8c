import { useKeys } from './useKeys';

/**
 * Calls `move` with -1 for ← and 1 for →. It also gets the address's parameters, which a held key changes
 * faster than React draws.
 */
export function useArrowKeys(unit: string, move: (by: number, params: URLSearchParams) => void): void {
  const moving = (by: number) => (): void => move(by, new URLSearchParams(window.location.search));
  useKeys([
    { key: 'ArrowLeft', does: `Previous ${unit}`, press: moving(-1) },
    { key: 'ArrowRight', does: `Next ${unit}`, press: moving(1) },
  ]);
}
