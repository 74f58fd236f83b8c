/** Forward slashes only, with "." and ".." resolved but never above the start, and accents composed as outside macOS. */
export function normalisePath(path: string): string {
  const segments: string[] = [];
  for (const segment of path.normalize().split(/[\\/]/)) {
    if (segment === '..') segments.pop();
    else if (segment !== '' && segment !== '.') segments.push(segment);
  }
  return segments.join('/');
}

/** A file's name, as it was before any gzip. */
export function fileName(path: string): string {
  return path
    .normalize()
    .replace(/^.*[\\/]/s, '')
    .replace(/\.gz$/i, '');
}

export function folderOf(path: string): string {
  return normalisePath(`${path}/..`);
}

/** What macOS and Windows leave beside a user's files. */
export function isSystemFile(path: string): boolean {
  return /(^|\/)(__MACOSX\/|(\._[^/]*|\.DS_Store|Thumbs\.db|desktop\.ini)$)/i.test(path);
}
