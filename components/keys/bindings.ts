import { chordOf } from './chords';

/** One key. Both its handling and its line in the list of keys come from here. */
export interface Binding {
  /** A chord, or two with a space between, which are pressed in turn. */
  key: string;
  does: string;
  press: (event: KeyboardEvent) => void;
  /** Holding the key presses it once. */
  once?: boolean;
}

export interface KeyGroup {
  /** Where the keys work, as the list heads them. */
  place: string;
  /** They work only while one element has the focus, and that element handles them. */
  focused: boolean;
  bindings: readonly Binding[];
}

export const THIS_SCREEN = 'On this screen';
export const EVERYWHERE = 'Everywhere';

export const LIST_KEY = '?';

const TYPING = 'input:not([type=checkbox], [type=radio]), textarea, [contenteditable]';
const CHOOSING = 'select, [type=radio]';

const declared = new Set<() => KeyGroup>();
/** Later than this, a key is no longer the second of two: the first was a slip. */
const SECOND_KEY_MS = 3000;
let firstOfTwo: { chord: string; time: number } | null = null;

/** Puts keys in force until the function returned is called. */
export function declareKeys(read: () => KeyGroup): () => void {
  declared.add(read);
  window.addEventListener('keydown', dispatch);
  return () => void declared.delete(read);
}

/** The keys in force, by place: the screen's, then its parts', then those that work everywhere. */
export function listKeys(): [place: string, bindings: Binding[]][] {
  const places = new Map<string, Binding[]>([[THIS_SCREEN, []]]);
  for (const { place, bindings } of [...declared].map((read) => read()))
    places.set(place, [...(places.get(place) ?? []), ...bindings]);
  return [...places]
    .filter(([, bindings]) => bindings.length > 0)
    .sort(([a], [b]) => Number(a === EVERYWHERE) - Number(b === EVERYWHERE));
}

/** Presses the binding for a key, and tells whether there is one. */
export function pressKey(bindings: readonly Binding[], key: string, event: KeyboardEvent): boolean {
  const binding = bindings.find((candidate) => candidate.key === key);
  if (!binding || event.isComposing) return false;
  event.preventDefault();
  if (!(binding.once && event.repeat)) binding.press(event);
  return true;
}

function dispatch(event: KeyboardEvent): void {
  const first = firstOfTwo;
  firstOfTwo = null;
  const isIn = (selector: string): boolean =>
    event.target instanceof Element && event.target.matches(selector);
  if (event.defaultPrevented || isIn(TYPING)) return;
  const chord = chordOf(event);
  // A menu has its own use for letters and arrows, and what lies behind a dialog must not change.
  if (chord !== LIST_KEY && (isIn(CHOOSING) || document.querySelector('dialog[open]'))) return;

  const bindings = [...declared]
    .map((read) => read())
    .flatMap((group) => (group.focused ? [] : group.bindings));
  const follows = first !== null && event.timeStamp - first.time < SECOND_KEY_MS;
  if (follows && pressKey(bindings, `${first.chord} ${chord}`, event)) return;
  if (bindings.some(({ key }) => key.startsWith(`${chord} `))) firstOfTwo = { chord, time: event.timeStamp };
  else pressKey(bindings, chord, event);
}
