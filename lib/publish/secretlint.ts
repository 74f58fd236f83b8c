import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import type { Secret } from './secrets';

/** The little of a secretlint rule that is used here. */
interface Rule {
  meta: { id: string };
  create(
    context: { createTranslator(): () => null; report(found: { range: [number, number] }): void },
    options: object,
  ): { file(source: { content: string }): void };
}

/**
 * The first would let a trace switch the search off with a comment. The others take a whole URL or assignment for
 * the secret, and so would miss a bare copy of it: secrets.ts finds those.
 */
const UNUSED = /-(?:filter-comments|basicauth|database-connection-string|aws)$/;

/** A key is one long word. Showing the rules only those saves most of their time, and bounds it on hostile text. */
const LONG_WORD = /(?:\\[nrt]|%[0-9A-F]{2})?([\w.+/=:-]{20,4096})/g;
const SHORTEST = 20;
const IS_IN_WORD = Uint8Array.from({ length: 128 }, (_, code) =>
  Number(/[\w.+/=:-]/.test(String.fromCharCode(code))),
);

/** Looks back from where a long word would end, and so passes over most of a text unread. */
function longWordsIn(text: string): Set<string> {
  const words = new Set<string>();
  for (let start = 0; start + SHORTEST <= text.length;) {
    let at = start + SHORTEST - 1;
    while (at >= start && IS_IN_WORD[text.charCodeAt(at)]) at--;
    if (at >= start) start = at + 1;
    else {
      // An escape begins one character before its letters.
      LONG_WORD.lastIndex = /[\\%]/.test(text.charAt(start - 1)) ? start - 1 : start;
      words.add(LONG_WORD.exec(text)?.[1] ?? '');
      start = LONG_WORD.lastIndex;
    }
  }
  return words;
}

let reported: [number, number][] = [];

// Not through @secretlint/core, whose profiler keeps a record of every call for as long as the process lives.
const scanners = (rules as unknown as Rule[])
  .filter(({ meta }) => !UNUSED.test(meta.id))
  .map((rule) => ({
    kind: `${rule.meta.id.replace(/^.*-rule-/, '')} key`,
    scanner: rule.create(
      { createTranslator: () => () => null, report: ({ range }) => reported.push(range) },
      {},
    ),
  }));

/** The keys that secretlint's recommended rules know by their shape. */
export function knownKeysIn(text: string): Secret[] {
  const content = [...longWordsIn(text)].join('\n');
  return scanners.flatMap(({ kind, scanner }) => {
    reported = [];
    scanner.file({ content });
    return reported.map((range) => ({ kind, text: content.slice(...range) }));
  });
}
