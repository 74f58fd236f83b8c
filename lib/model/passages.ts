import type { RunEvent } from './events';

export function jsonText(value: unknown, indent = 0): string {
  try {
    return JSON.stringify(value ?? null, null, indent);
  } catch (error) {
    if (error instanceof RangeError) return '(too large or too deeply nested to show)';
    throw error;
  }
}

export interface Passage {
  /** Null for an event's main text. */
  name: string | null;
  /** Null: not recorded. */
  text: string | null;
  code?: boolean;
}

/** All the text that an event carries. */
export function passagesOf(event: RunEvent, indent = 0): Passage[] {
  switch (event.type) {
    case 'handoff':
      return [
        { name: null, text: event.text },
        ...(event.attachment ? [{ name: 'Attached', text: event.attachment, code: true }] : []),
      ];
    case 'call':
      return [
        { name: 'Arguments', text: event.args === null ? null : jsonText(event.args, indent), code: true },
        { name: 'Result', text: event.result, code: true },
      ];
    case 'credential':
      return [{ name: 'Claims', text: jsonText(event.claims, indent), code: true }];
    default:
      return [{ name: null, text: event.text }];
  }
}
