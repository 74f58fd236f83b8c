/** The browser's own errors say little, and a full disk's has no message at all. Ours pass as they are. */
export function explainStorage(error: unknown): Error {
  if (!(error instanceof DOMException)) return error as Error;
  return new Error(
    error.name === 'QuotaExceededError'
      ? "The browser's storage for this site is full. Remove an import or free some disk space. What was stored before is safe."
      : `The browser's storage for this site failed (${error.name}: ${error.message}). Check that the disk has room, and that the site may store data.`,
    { cause: error },
  );
}
