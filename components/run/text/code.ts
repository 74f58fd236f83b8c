import Anser from 'anser';
import { diffArrays } from 'diff';
import type { Replacement } from '@/lib/acts/call-parts';
import { visible } from '@/lib/text/visible';
import { append, type Style, type Styled, unstyled } from './styled';

/** Only colours and the clearing of a line are obeyed. Any other sequence may hold text, and is spelt out. */
const OTHER_ESCAPE = /\x1b(?!\[[\d;]{0,40}[mK])/g;

function styleOf({ fg, decorations }: Anser.AnserJsonEntry): Style | undefined {
  if (/red/.test(fg)) return 'red';
  if (/green/.test(fg)) return 'green';
  if (/yellow|blue|magenta|cyan/.test(fg)) return 'tinted';
  if (decorations.includes('dim') || /black/.test(fg)) return 'faint';
  return decorations.includes('bold') ? 'strong' : undefined;
}

/** A terminal's output in the page's own colours, none of which can hide text. */
export function formatOutput(text: string): Styled {
  if (!text.includes('\x1b[')) return unstyled(text);
  const out = unstyled('');
  for (const part of Anser.ansiToJson(text.replace(OTHER_ESCAPE, visible), { use_classes: true }))
    append(out, part.content, styleOf(part));
  return out;
}

const PATCH_LINES: [RegExp, Style][] = [
  [/^(?:\*\*\* (?:Begin|End) |@@)/, 'faint'],
  [/^\*\*\* /, 'strong'],
  [/^\+/, 'added'],
  [/^-/, 'removed'],
];

export function formatPatch(patch: string): Styled {
  const out = unstyled('');
  for (const line of patch.split(/(?<=\n)/))
    append(out, line, PATCH_LINES.find(([start]) => start.test(line))?.[1]);
  return out;
}

/** Comparing takes time by the square of this. With more changed lines, all the old ones are shown and then all the new. */
const MOST_CHANGED_LINES = 200;

export function formatReplacements(replacements: readonly Replacement[]): Styled {
  const out = unstyled('');
  const write = (lines: string[], sign: string, style?: Style): void => {
    for (const line of lines) append(out, `${sign} ${line}\n`, style);
  };
  replacements.forEach(({ before, after }, at) => {
    if (at > 0) append(out, '⋯\n', 'faint');
    const [old, now] = [before ? before.split('\n') : [], after ? after.split('\n') : []];
    const changes = diffArrays(old, now, { maxEditLength: MOST_CHANGED_LINES }) ?? [
      { value: old, added: false, removed: true },
      { value: now, added: true, removed: false },
    ];
    for (const { value, added, removed } of changes) {
      if (added) write(value, '+', 'added');
      else if (removed) write(value, '-', 'removed');
      else write(value, ' ');
    }
  });
  return out;
}
