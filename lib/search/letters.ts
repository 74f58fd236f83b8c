/** What one character adds to a word. */
export interface Letter {
  /** Empty for an accent, which neither ends a word nor changes it. */
  folded: string;
  /** Its script has no spaces, so it is a word by itself. */
  alone: boolean;
}

/** Accents, Hebrew and Arabic vowel points, kana voicing marks, and what is never drawn. */
const IGNORED = /[\u0300-\u036f\u05b0-\u05bd\u064b-\u0652\u3099\u309a\p{Default_Ignorable_Code_Point}]/gu;
const OUTSIDE_WORDS = /[^\p{L}\p{N}\p{M}\p{Emoji_Presentation}]/gu;
const ALONE =
  /^[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}\p{Emoji_Presentation}]/u;
/** Letters that Unicode does not split into a base and an accent. */
const PLAIN: Record<string, string> = { ß: 'ss', ς: 'σ', ı: 'i', ø: 'o', ł: 'l', đ: 'd', æ: 'ae', œ: 'oe' };

const known = new Map<number, Letter | null>();

/** Null for a character that stands between words. */
export function letterOf(codePoint: number): Letter | null {
  let letter = known.get(codePoint);
  if (letter === undefined) known.set(codePoint, (letter = classify(String.fromCodePoint(codePoint))));
  return letter;
}

function classify(character: string): Letter | null {
  const kept = character.replace(IGNORED, '');
  if (kept.search(OUTSIDE_WORDS) === 0) return null;
  const bare = kept.normalize('NFKD').toLowerCase().replace(IGNORED, '').replace(OUTSIDE_WORDS, '');
  const folded = Array.from(bare, (one) => PLAIN[one] ?? one).join('');
  return { folded, alone: ALONE.test(folded) };
}
