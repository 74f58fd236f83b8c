import type { Run } from './run';

/** Whether a file that is not loaded could state the boundary. In a coding session the user does, and a sub-agent's file cannot. */
export function mayLackBoundary({ missing, state, request }: Run): boolean {
  return missing.length > 0 && !(state.cwd && request !== null);
}
