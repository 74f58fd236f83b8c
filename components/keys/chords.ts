type Pressed = Pick<
  KeyboardEvent,
  'key' | 'altKey' | 'ctrlKey' | 'metaKey' | 'shiftKey' | 'getModifierState'
>;

/** A key press as bindings name it: `u`, `?`, `ArrowLeft`, `Shift+Enter`, or `Mod+Enter` for Ctrl or ⌘. */
export function chordOf(event: Pressed): string {
  const isCharacter = event.key.length === 1;
  // Shift and AltGr only choose a character, and which ones need them depends on the layout.
  const chosen = isCharacter && event.getModifierState('AltGraph');
  return [
    !chosen && (event.ctrlKey || event.metaKey) && 'Mod',
    !chosen && event.altKey && 'Alt',
    !isCharacter && event.shiftKey && 'Shift',
    isCharacter ? event.key.toLowerCase() : event.key,
  ]
    .filter(Boolean)
    .join('+');
}

const KEY_CAPS: Record<string, string> = {
  ArrowLeft: '←',
  ArrowRight: '→',
  ArrowUp: '↑',
  ArrowDown: '↓',
  Escape: 'Esc',
  Mod: 'Ctrl/⌘',
};

/** A chord as it is printed on the keys. */
export function keyCaps(chord: string): string {
  return chord.replace(/\w+/g, (name) => KEY_CAPS[name] ?? name);
}
