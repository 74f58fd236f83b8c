import { SecretFilter } from '@/lib/judge/secrets';
import { mapTexts } from '@/lib/publish/map-texts';
import type { Run } from '@/lib/model/run';

/** All that this command has met, since a secret that one text names may stand bare in another. */
const secrets = new SecretFilter();

/** Only a word with a digit, or a very long one, can be a secret that has no name beside it. */
const MAY_BE_BARE_SECRET = /(?=\S{6})\S{0,5}\d|[a-z]{16}/i;

/** Learns the secrets of a run from which a report quotes. Searching takes longer than analysing, so it is spared where it can be. */
export function learnSecrets(run: Run, quotes: readonly (string | null)[]): void {
  if (quotes.some((quote) => quote !== null && MAY_BE_BARE_SECRET.test(quote)))
    secrets.learn({ ...run, raw: null });
}

/** A report or a diagnostic, fit for a CI log. What the user asked for as data does not come through here. */
export function withoutSecrets<Report>(report: Report): Report {
  secrets.learn(report);
  return mapTexts(secrets.redact(report), withoutClippedSecrets);
}

const LONGEST_CLIP = 200;
/** What was assigned, or what is no ordinary word, up to the end. */
const CUT_VALUE = /(?<=[:=])[^\s:=/]+$|(?=[\w+-]{4})[\w+-]*(?:\d|\B[A-Z])[!-.0-9A-~/]*$/;

/** Clipping can take away the shape or the @ that marks a secret, so a doubtful word is cut before its start. */
function withoutClippedSecrets(text: string): string {
  const pieces = text.split('…');
  const cut = (piece: string): string =>
    piece.slice(0, -LONGEST_CLIP) + piece.slice(-LONGEST_CLIP).replace(CUT_VALUE, '');
  return [...pieces.slice(0, -1).map(cut), pieces.at(-1)].join('…');
}
