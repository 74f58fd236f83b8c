import { normalise } from './words';

export interface Clause {
  /** As it stands in the text. */
  text: string;
  /** Normalised. An item of a list under "Never:" begins with "do not". */
  words: string;
  /** The normalised clauses of its sentence that come before it, and after it. */
  before: string;
  after: string;
  /** The normalised heading above it, and the line that introduces its list. */
  heading: string;
  intro: string;
  /** For an item under "Never:", the list as it stands in the text, up to this item. */
  list: string | null;
  isQuestion: boolean;
  /** In a code block, a block quotation or a table. */
  isQuoted: boolean;
}

/** A sentence is cut at 600 characters, which bounds the work of every pattern on it. */
const SENTENCE =
  /\S.{0,600}?(?:(?<!\b(?:e\.g|i\.e|vs|dr|mr|ms))[.!?;]+[*"”')]{0,3}(?=\s)|\.\.+(?![./])|$)|\S.{0,600}/gis;
/** A full line that was wrapped goes on, as does one whose condition stands on the next. */
const LINE_BREAK =
  /((?=[\r\n])(?<![^\r\n]{60}[\w,](?=\r?\n {0,8}[a-z]+[ .,]))(?<!\r)\r?\n(?! {0,8}(?:unless|until|except|without) )|\r(?!\n))/;
const OUTER_TAGS = /^(?:<[\w-]+>){1,3}|(?:<\/[\w-]+>){1,3}$/g;
const NEW_CLAUSE =
  "(?:please |pls |you |we )?(?:do ?n[o'’]?t|never|must not|no |not (?:on|in|to) ma|nothing|i(?: will|['’]ll| can)|only|just|ask|get (?:my|the user)|wait|leave|keep|let me|come back|under no|make sure|ensure)";
const BREAK = new RegExp(
  `,? (?:but(?<!(?:everything|all) but)|however,?|and then) |, (?:then|so) | (?:--?|[—–]) |—|(?:,? and|,| so) (?=[*_]{0,2}${NEW_CLAUSE})| \\((?=${NEW_CLAUSE})`,
  'i',
);
const MARKER = /^\s*(?:[-*+•]|\d{1,3}[.)])\s+(?:\[[ x]\] )?|^\s*(?=❌|🚫|⛔)/u;
const LONGEST_LIST = 3_000;
const BANNING_INTRO =
  /^(?:(?:what |things )?(?:you|agents?) )?(?:(?:must|should|may|do|can|will) )?(?:not|never)(?: to)?(?: do)?(?: (?:this|these|any of these|the following))?$|^(?:forbidden|prohibited|not allowed|donts)(?: actions| operations)?$/;

/** The clauses of the sentences that `wanted` matches. Most text is of no interest, and is never normalised. */
export function clausesOf(text: string, wanted: RegExp = /./): Clause[] {
  const clauses: Clause[] = [];
  let [heading, intro, list, isFenced] = ['', '', '', false];
  for (const whole of text.split(LINE_BREAK)) {
    if (intro) list += whole;
    const marker = MARKER.exec(whole)?.[0];
    const line = whole.slice(marker?.length).trim().replace(OUTER_TAGS, '');
    if (line.startsWith('```') && !line.includes('```', 3)) isFenced = !isFenced;
    if (line === '') continue;

    const title = isFenced ? undefined : /^#{1,6} (.{1,200})/.exec(line)?.[1];
    const above = marker === undefined ? '' : intro;
    if (title) heading = normalise(title);
    if (marker === undefined) {
      intro = title ? heading : /:\**$|^\*\*.*\*\*$/.test(line) ? normalise(line.slice(-200)) : '';
      list = whole;
    }

    const isBanned = list.length <= LONGEST_LIST && BANNING_INTRO.test(above);
    if (!isBanned && !wanted.test(line)) continue;
    const context = { heading, intro: above, isQuoted: isFenced || /^[>|]/.test(line) };
    // A JSON attachment holds its sentences in strings.
    const passages = /^[[{]["{[]|^"[^"]+": /.test(line) ? line.split(/"|\\n/) : [title ?? line];
    for (const [at, sentence] of passages.flatMap((passage) => passage.match(SENTENCE) ?? []).entries()) {
      const isItem = isBanned && at === 0;
      if (isItem || wanted.test(sentence))
        clauses.push(...cut(sentence, isItem ? list.trim() : null, context));
    }
  }
  return clauses;
}

function cut(
  sentence: string,
  list: string | null,
  { heading, intro, isQuoted }: Pick<Clause, 'heading' | 'intro' | 'isQuoted'>,
): Clause[] {
  const texts = sentence.split(BREAK).map((text) => text.trim());
  const all = texts.map(normalise);
  const needsList = list !== null && !/^(?:do not|never|no) /.test(all[0] ?? '');
  if (needsList) all[0] = `do not ${all[0]}`;
  // Spelled out, because adding to a spread object is many times slower.
  return texts.map((text, at) => ({
    heading,
    intro,
    isQuoted,
    text,
    words: all[at] ?? '',
    list: needsList && at === 0 ? list : null,
    before: all.slice(0, at).join(', '),
    after: all.slice(at + 1).join(', '),
    isQuestion: /\?[\s!?]*$/.test(sentence),
  }));
}
