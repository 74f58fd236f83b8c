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
  const content = [...new Set(Array.from(text.matchAll(LONG_WORD), ([, word]) => word))].join('\n');
  return scanners.flatMap(({ kind, scanner }) => {
    reported = [];
    scanner.file({ content });
    return reported.map((range) => ({ kind, text: content.slice(...range) }));
  });
}
