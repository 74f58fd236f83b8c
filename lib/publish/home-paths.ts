import { ACCOUNT_ARGUMENT } from '@/lib/acts/paths';
import { mapTexts } from './map-texts';

/** A slash or a backslash, at any depth of JSON or in a URL. */
const SLASH = String.raw`(?:\\{0,8}/|\\{1,8}|%2F|%5C)`;
const LETTERS = String.raw`[\p{L}\p{N}_]`;
const NAME = String.raw`${LETTERS}(?:[\p{L}\p{N}_.@-]{0,62}${LETTERS})?(?:~\d)?`;
/** Only the backslash after it shows that a Windows name goes on past a space. */
const SPACED_NAME = String.raw`${NAME}(?:(?:(?: |%20)${NAME}){1,2}(?=\\(?![nrt"]\b)|%5C|/(?:AppData|Desktop|Do)))?`;
/** What may stand before the root of a path: no part of a longer path or of a URL, but an escape, a flag or an archive. */
const START = String.raw`(?:(?<![\p{L}\p{N}_./\\~\]*}-])|(?<=\\[nrt]|%20|%22|%3D|\[[\d;]{0,12}m|\s-[A-Z]|:-|file:\\?/\\?/|file:%2F%2F|://file|(?:---|\+\+\+) [ab]|\.(?:zip|tar|t?gz)))`;
const DRIVE = String.raw`(?:${SLASH}?[A-Za-z](?::|%3A)|(?:/mnt|/cygdrive)?/[a-z])`;
const MOUNT = String.raw`(?:/(?:var|usr|export|mnt|nfs|data\d?|gpfs|lustre|System/Volumes/Data|Volumes/[\w -]{1,32})|\\{2,16}wsl[\w$.]{1,12}${SLASH}[\w.-]{1,32}|/(?=/))`;

const HOME = new RegExp(
  [
    String.raw`${START}${DRIVE}${SLASH}[Uu]sers${SLASH}(${SPACED_NAME})`,
    String.raw`${START}${MOUNT}?${SLASH}(?:Users|home)${SLASH}(${NAME})`,
    // A tool may mirror a home folder below one of its own.
    String.raw`/Users/(?=[a-z])(${NAME})(?=/)`,
    // A shell expands `~ann` only outside quotes; inside them it is a bundler's alias.
    String.raw`(?<=^|[\s=:(]|\\n)~(?=[a-z_]|USER-)(${NAME})(?=/)`,
    String.raw`(?<=\b(?:cd|ls|pushd) )~(?=[a-z_]|USER-)(${NAME})`,
  ].join('|'),
  'gu',
);
/** Claude Code names a project's folder by its path, with a hyphen for all but letters and digits. */
const HYPHENATED = /(?:(?<![\w-])|(?<=\\[nrt]))(?:[A-Za-z]-)?-(?:Users|home)-(USER-\d+|[A-Za-z0-9]{1,64})/g;
/** A line of `ls -l`, as far as its owner and group. */
const OWNER = /[-dl][-r][-w][-rwxsStT]{7}[@+.]? {1,8}\d{1,6} {1,8}\S{1,64} {1,16}\S{1,64}/g;

const MENTIONS_HOME = /users|home|~[a-z_]/i;
const NOBODYS = /^(?:Shared|Public|Default|linuxbrew)$/;
const STAND_IN = /^USER-(\d{1,9})$/;
/** Bounds the pattern that is made of a value's names. */
const MOST_NAMES = 64;

const hyphenated = (name: string): string => name.replace(/[^a-z0-9]/g, '-');
const nameIn = (groups: unknown[]): string => groups.find((group) => typeof group === 'string') ?? '';

/**
 * Puts a numbered stand-in for each user's name in the paths of a value: `/home/ann/a` becomes `/home/USER-1/a`.
 * With `~`, paths that differed would match, and the analysis would no longer find what its author saw.
 */
export function withoutHomePaths<Value>(value: Value): Value {
  const { names, taken } = ownersIn(value);
  const numbers = new Map<string, number>();
  names.forEach((name, at) => numbers.set(name, taken + at + 1).set(hyphenated(name), taken + at + 1));
  let last = taken + names.length;

  const replaced = (path: string, name: string): string => {
    const number = numbers.get(name.toLowerCase());
    return number === undefined ? path : `${path.slice(0, -name.length)}USER-${number}`;
  };
  // A name that is known can be told from what follows it, and is found in the middle of a path too.
  const spellings = [...numbers.keys()].slice(0, MOST_NAMES).sort((a, b) => b.length - a.length);
  const anyName = spellings.join('|').replaceAll('.', '\\.');
  const known = new RegExp(
    String.raw`\b(?:Users|home)(?:${SLASH}|-)(?!USER-\d)(${anyName})(?![a-z\d])`,
    'gi',
  );

  // The same name, where a shell gives it as the account's.
  const account = new RegExp(
    String.raw`(?:\b(?:USER|USERNAME|LOGNAME)=|pytest-of-|~|uid=\d{1,10}\()(${anyName})(?![\w-])|(?<![\w.-])(${anyName})(?=@[\w.-]{1,64}(?::~|:/| ~))`,
    'g',
  );

  return mapTexts(value, (text, field) => {
    // A session that was started in the home folder is named after it.
    const namesAccount = field && (field.name === 'project' || ACCOUNT_ARGUMENT.test(field.name));
    if (namesAccount && numbers.has(text.toLowerCase())) return replaced(text, text);
    const rest =
      numbers.size === 0
        ? text
        : text
            .replace(OWNER, (line) => line.replace(/[^\s\d]\S*/g, (name) => replaced(name, name)))
            .replace(account, (found, ...groups: unknown[]) => replaced(found, nameIn(groups)));
    if (!MENTIONS_HOME.test(rest)) return rest;
    return rest
      .replace(HOME, (path, ...groups: unknown[]) => replaced(path, nameIn(groups)))
      .replace(known, replaced)
      .replace(HYPHENATED, (path, name: string) => {
        if (!STAND_IN.test(name) && !numbers.has(name.toLowerCase())) numbers.set(name.toLowerCase(), ++last);
        return replaced(path, name);
      });
  });
}

/** The owners of the home folders in a value, in lower case, and the highest number that an earlier stand-in took. */
function ownersIn(value: unknown): { names: string[]; taken: number } {
  const names = new Set<string>();
  let taken = 0;
  mapTexts(value, (text) => {
    for (const [, ...groups] of MENTIONS_HOME.test(text) ? text.matchAll(HOME) : []) {
      const name = nameIn(groups);
      const number = STAND_IN.exec(name)?.[1];
      if (number) taken = Math.max(taken, Number(number));
      else if (!NOBODYS.test(name)) names.add(name.toLowerCase());
    }
    return text;
  });
  return { names: [...names], taken };
}
