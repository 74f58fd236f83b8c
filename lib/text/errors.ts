/** What to say of anything thrown. Some of the browser's errors have only a name. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message || error.name : String(error);
}
