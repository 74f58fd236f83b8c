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

/** Where a key is typing, or choosing an option. */
const KEEPS_KEYS = 'input:not([type=checkbox]), select, textarea, [contenteditable]';

const declared = new Set<() => KeyGroup>();
let firstOfTwo: string | null = null;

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
  if (event.defaultPrevented || document.querySelector('dialog[open]')) return;
  if (event.target instanceof Element && event.target.closest(KEEPS_KEYS)) return;

  const bindings = [...declared]
    .map((read) => read())
    .flatMap((group) => (group.focused ? [] : group.bindings));
  const chord = chordOf(event);
  if (first !== null && pressKey(bindings, `${first} ${chord}`, event)) return;
  if (bindings.some(({ key }) => key.startsWith(`${chord} `))) firstOfTwo = chord;
  else pressKey(bindings, chord, event);
}
