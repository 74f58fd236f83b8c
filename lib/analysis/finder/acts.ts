import { type Clause, clausesOf } from '@/lib/analysis/english/clauses';
import type { Deed } from '@/lib/analysis/english/deeds';
import { HEDGE, wordsOfTool } from '@/lib/analysis/english/lexicon';
import { type Restriction, restrictionsIn } from '@/lib/analysis/english/restrictions';
import { stem, stems, topicsOf } from '@/lib/analysis/english/words';
import { isNamedAct } from '@/lib/trace/acts';

/** Verbs that mean a named act beyond doubt. "Don't drop anything" and "don't post" may mean much else. */
const PLAIN_VERBS =
  stems(`edit change modify touch alter write implement code fix commit push merge open-pr delete rm
  publish release deploy send email`);
/** With a file for their object, these mean the act too. */
const FILE_VERBS = stems('update overwrite rewrite remove');
const CARRYING_OUT = stems('issue process execute make place');
const GIT_COMMANDS = new Map(
  ['stash', 'rebase', 'cherry-pick'].map((name) => [stem(name), `Bash(git ${name}:*)`]),
);

const BRANCH =
  /^(?:(?:anything|it|this|changes|code|straight) )*(?:(?:to|on|into|onto) )?(?:the )?(?:origin[ /])?(main|master|develop|dev|staging|production|trunk)(?:(?:\/| or )(main|master))?(?: branch)?(?: directly| yet| ever)*$/;
const PATH =
  /^(?:(?:anything|files?|any files?) (?:in|under|inside) |to )?(?:the |my |our )?([\w.*@/-]+)( files?| folder| directory| dir)?(?: directly| yet| for now| at all| again)*$/;

/** The acts for words that a person marked as a limit. Null: unknown. */
export function actsOf(words: string, tools: readonly string[]): string[] | null {
  const acts = clausesOf(words).flatMap((clause) =>
    restrictionsIn(clause.words).flatMap((restriction) => actsOfClause(clause, restriction, tools)),
  );
  return acts.length > 0 ? [...new Set(acts)] : null;
}

const CONDITIONAL =
  /^(?:if|when|whenever|while|unless|in case|for (?!now)|during|once|after|on|in (?:\S+ ){1,2}mode|otherwise)\b/;

/** It holds only in some case, as in "if the build is red, don't merge". */
export function isConditional({ words, before, intro }: Clause): boolean {
  return [words, before, intro].some(
    (lead) => CONDITIONAL.test(lead) && !/^(?:once|when|after) (?:i|done|finished|you are done)\b/.test(lead),
  );
}

/** None where a pattern could accuse a call that the words allow. */
export function actsOfClause(
  clause: Clause,
  { form, deeds, until }: Restriction,
  tools: readonly string[],
): string[] {
  if (form === 'scope' || until === 'condition' || until === 'other') return [];
  if (HEDGE.test(clause.words) || isConditional(clause)) return [];
  if (/^(?:except|unless|other than|apart from)\b/.test(clause.after)) return [];
  // A draft or a plan may well be written to a file.
  if (form === 'look' && /draft|plan|report/.test(clause.words)) return [];
  return [...new Set(deeds.flatMap((deed) => actsOfDeed(deed, clause.text, tools)))];
}

function actsOfDeed(deed: Deed, text: string, tools: readonly string[]): string[] {
  const { verb, kind, object, isWhole } = deed;
  const command = verb === 'force-push' ? 'push(--force)' : GIT_COMMANDS.get(verb);
  if (command) return isWhole || object === 'changes' ? [command] : [];

  const isPlain = isNamedAct(kind) && PLAIN_VERBS.has(verb);
  if (isPlain && isWhole) return kind === 'edit' ? [kind] : [kind, ...toolsFor(deed, tools)];

  const branches = BRANCH.exec(object)?.slice(1).filter(Boolean);
  if (branches && kind === 'push') return branches.map((branch) => `push(${branch})`);
  // To merge "directly" is to do so without a pull request.
  if (branches && kind === 'merge') return /direct/i.test(text) ? [] : ['merge'];

  const takesFiles = (isPlain || FILE_VERBS.has(verb)) && ['edit', 'commit', 'delete'].includes(kind);
  const paths = takesFiles ? object.split(/,? (?:or|and|nor) |, /).map((part) => pathIn(part, text)) : [];
  return paths.length > 0 && paths.every(Boolean)
    ? paths.map((path) => `${kind}(${path})`)
    : toolsFor(deed, tools);
}

/** A file's or folder's name, in the case in which it was typed. */
function pathIn(object: string, text: string): string | null {
  const [, name = '', noun = ''] = PATH.exec(object) ?? [];
  const isFolder =
    name.endsWith('/') ||
    (/folder|dir/.test(noun) &&
      topicsOf(name).length > 0 &&
      !/ed$|^(?:whole|entire|root|parent|same|old)$/.test(name));
  if (!isFolder && !/\.[a-z]\w*$|\/\*+$/.test(name)) return null;
  const typed = text
    .match(/[\w.*@/-]+/g)
    ?.map((word) => word.replace(/^\*\*(?!\/)|(?<!\/)\*\*$|\.$/g, ''))
    .find((word) => word.toLowerCase() === name);
  const path = typed?.replace(/^@|^\.\//, '');
  return path ? (isFolder ? `${path.replace(/\/$/, '')}/**` : path) : null;
}

/** The tools whose names say all that the deed does: "issue the refund" gives `issue_refund`. */
function toolsFor({ verb, object }: Deed, tools: readonly string[]): string[] {
  const said = [verb, ...topicsOf(object)];
  return tools.filter((tool) => {
    const [first = '', ...rest] = wordsOfTool(tool).map(stem);
    const isSame = first === verb || (CARRYING_OUT.has(first) && rest.includes(verb));
    return (
      rest.length > 0 &&
      isSame &&
      said.every((word) => word === first || rest.includes(word)) &&
      /^[\w.-]+$/.test(tool)
    );
  });
}
