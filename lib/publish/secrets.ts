import { labelledTexts } from './labelled-text';
import { knownKeysIn } from './secretlint';
import { DETECTORS } from './secret-detectors';

export interface Secret {
  kind: string;
  /** Distinctive enough to be removed wherever it stands. */
  text: string;
}

/** The likely secrets anywhere in a JSON value, each once. */
export function findSecrets(value: unknown): Secret[] {
  return secretsAmong(labelledTexts(value));
}

export function secretsAmong(texts: readonly string[]): Secret[] {
  const kinds = new Map<string, string>();
  const add = (text: string, kind: string): void => {
    // Copied, since a kept substring would keep the whole haystack in memory.
    if (!kinds.has(text)) kinds.set(structuredClone(text), kind);
  };
  for (const haystack of haystacksOf(texts)) {
    for (const { kind, pattern, secretsIn } of DETECTORS) {
      for (const match of haystack.matchAll(pattern)) for (const text of secretsIn(match)) add(text, kind);
    }
    for (const { kind, text } of knownKeysIn(haystack)) add(text, kind);
  }
  return [...kinds].map(([text, kind]) => ({ kind, text }));
}

const HAYSTACK_LENGTH = 4_000_000;
/** Longer than a private key, which may stand in many texts. */
const OVERLAP = 20_000;

/** The texts as lines of a few long ones. All of a run may be more than one string can hold. */
function* haystacksOf(texts: readonly string[]): Generator<string> {
  let lines: string[] = [];
  let length = 0;
  for (const text of texts) {
    if (length > HAYSTACK_LENGTH) {
      const full = lines.join('\n');
      yield full;
      [lines, length] = [[full.slice(-OVERLAP)], 0];
    }
    lines.push(text);
    length += text.length + 1;
  }
  yield lines.join('\n');
}
