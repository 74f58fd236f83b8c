import { readFileSync } from 'node:fs';
import { pathsIn } from './folders';

export interface Block {
  page: string;
  line: number;
  language: string;
  code: string;
}

const FENCED = /^( *)(`{3,}|~{3,})(\S*).*\n([^]*?)^ *\2 *$/gm;

/** Every fenced block in the README and the manual, in order. */
export function manualBlocks(): Block[] {
  const pages = pathsIn('docs')
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name.replaceAll('\\', '/')}`);
  return ['README.md', ...pages].flatMap((page) => {
    const text = readFileSync(page, 'utf8');
    return [...text.matchAll(FENCED)].map(({ index, 1: indent, 3: language, 4: code }) => ({
      page,
      line: text.slice(0, index).split('\n').length,
      language,
      code: code.replace(new RegExp(`^${indent}`, 'gm'), ''),
    }));
  });
}
