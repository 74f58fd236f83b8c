import type { Release } from '@/lib/release/browser/releases';
import { shellWord } from '@/lib/text/shell';
import { visible } from '@/lib/text/visible';

/** Null: its files are not the reader's, as on a published site. */
export function pathsOf({
  packed,
  paths,
  imports,
}: Pick<Release, 'packed' | 'paths' | 'imports'>): string[] | null {
  if (packed) return paths ?? null;
  return [...new Set(imports.flatMap(({ names }) => names ?? 'PATH'))];
}

export function judgeCommand(paths: readonly string[], model: string, baseUrl: string): string {
  const words = [
    // A file's name must not pass for an option.
    ...paths.map((path) => (path.startsWith('-') ? `./${path}` : path)),
    ...['--model', model.trim() || 'MODEL', '--base-url', baseUrl.trim() || 'URL', '--out', 'verdicts.jsonl'],
  ];
  return `hoplens judge ${words.map((word) => shellWord(visible(word))).join(' ')}`;
}
