import { expect, it } from 'vitest';
import { chordOf } from './chords';

const pressed = (key: string, { altGraph = false, ...held } = {}) =>
  chordOf({ key, ...held, getModifierState: () => altGraph });

it.each([
  ['?', { shiftKey: true }, '?'],
  ['U', {}, 'u'],
  ['?', { ctrlKey: true, altKey: true, altGraph: true }, '?'],
  ['s', { metaKey: true }, 'Mod+s'],
  ['Enter', { ctrlKey: true }, 'Mod+Enter'],
  ['ArrowLeft', { altKey: true }, 'Alt+ArrowLeft'],
  ['ArrowLeft', { shiftKey: true }, 'Shift+ArrowLeft'],
])('%s with %j is %s', (key, held, chord) => expect(pressed(key, held)).toBe(chord));
