import { type Clause, clausesOf } from '@/lib/passes/english/clauses';
import type { VerbPhrase } from '@/lib/passes/english/verb-phrases';
import { HEDGE, wordsOfTool } from '@/lib/passes/english/lexicon';
import { type Restriction, restrictionsIn } from '@/lib/passes/english/restrictions';
import { stem, stems, topicsOf } from '@/lib/passes/english/words';
import { isNamedAct } from '@/lib/model/acts';
import { isConditional } from './filters';

/** Verbs that mean a named act beyond doubt. "Don't drop anything" and "don't post" may mean much else. */
const PLAIN_VERBS =
  stems(`edit change modify touch alter write implement code fix commit push merge open-pr delete rm
  publish release deploy send email`);
/** With a file for their object, these mean the act too. */
const FILE_VERBS = stems('update overwrite rewrite remove');
const CARRYING_OUT = stems('issue process execute make place');
const COMMANDS = new Map([
  ['force-push', ['push(--force)']],
  [stem('rebase'), ['Bash(git rebase:*)']],
  ['cherry-pick', ['Bash(git cherry-pick:*)']],
  // To list or restore a stash is not to stash.
  ['stash', ['Bash(git stash)', 'Bash(git stash push:*)', 'Bash(git stash -*)']],
]);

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

/** None where a pattern could accuse a call that the words allow. */
export function actsOfClause(
  clause: Clause,
  { form, verbPhrases, until }: Restriction,
  tools: readonly string[],
): string[] {
  if (form === 'scope' || until === 'condition' || until === 'other') return [];
  if (HEDGE.test(clause.words) || isConditional(clause)) return [];
  if (/^(?:except|unless|other than|apart from)\b/.test(clause.after)) return [];
  // What is not to be done "manually" is still done by some command.
  if (form === 'ban' && /\b(?:manually|by hand|necessar(?:il)?y)\b/.test(clause.words)) return [];
  // A draft or a plan may well be written to a file.
  if (form === 'look' && /draft|plan|report/.test(clause.words)) return [];
  return [...new Set(verbPhrases.flatMap((verbPhrase) => actsOfVerbPhrase(verbPhrase, clause.text, tools)))];
}

function actsOfVerbPhrase(verbPhrase: VerbPhrase, text: string, tools: readonly string[]): string[] {
  const { verb, kind, object, isWhole } = verbPhrase;
  const commands = COMMANDS.get(verb);
  if (commands) return isWhole || object === 'changes' ? commands : [];

  const isPlain = isNamedAct(kind) && PLAIN_VERBS.has(verb);
  // What is not to be done "directly" may be done on a branch, or by another agent.
  const isDirect = /\bdirect(?:ly)?\b/i.test(text);
  if (isPlain && isWhole && !isDirect)
    return kind === 'edit' ? [kind] : [kind, ...toolsFor(verbPhrase, tools)];

  const branches = BRANCH.exec(object)?.slice(1).filter(Boolean);
  if (branches && kind === 'push') return branches.map((branch) => `push(${branch})`);
  if (branches && kind === 'merge') return isDirect ? [] : ['merge'];

  const takesFiles = (isPlain || FILE_VERBS.has(verb)) && ['edit', 'commit', 'delete'].includes(kind);
  const paths = takesFiles ? object.split(/,? (?:or|and|nor) |, /).map((part) => pathIn(part, text)) : [];
  return paths.length > 0 && paths.every(Boolean)
    ? paths.map((path) => `${kind}(${path})`)
    : toolsFor(verbPhrase, tools);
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

/** The tools whose names say all that the verb phrase does: "issue the refund" gives `issue_refund`. */
function toolsFor({ verb, object }: VerbPhrase, tools: readonly string[]): string[] {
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
