/** Starts the id of every release made in the browser, and of no packed one. */
export const LOCAL_PREFIX = 'local-';

/** Names a release after what was opened: the first file or folder, and how many more there are. */
export function titleFor(paths: readonly string[]): string {
  const [first = 'Traces', ...rest] = [...new Set(paths.map((path) => path.split('/')[0]))].sort();
  return rest.length > 0 ? `${first} and ${rest.length} more` : first;
}

export function slugOf(title: string): string {
  const words =
    title
      .normalize('NFKD')
      .toLowerCase()
      .match(/[a-z0-9]+/g) ?? [];
  return (
    words
      .join('-')
      .replace(/^(local-)+/, '')
      .slice(0, 48) || 'traces'
  );
}

export function unusedId(wanted: string, taken: readonly string[]): string {
  let id = wanted;
  for (let copy = 2; taken.includes(id); copy++) id = `${wanted}-${copy}`;
  return id;
}
