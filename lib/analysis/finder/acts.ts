import { clausesOf } from '@/lib/analysis/english/clauses';
import type { Deed } from '@/lib/analysis/english/deeds';
import { wordsOfTool } from '@/lib/analysis/english/lexicon';
import { type Restriction, restrictionsIn } from '@/lib/analysis/english/restrictions';
import { stem, stems, topicsOf } from '@/lib/analysis/english/words';
import { isNamedAct } from '@/lib/trace/acts';

/** Verbs that mean a named act beyond doubt. "Don't drop anything" and "don't post" may mean much else. */
const PLAIN_VERBS =
  stems(`edit change modify touch alter write implement code fix commit push merge open-pr delete rm
  publish release deploy send email`);
/** With a file for their object, these mean the act too. */
const FILE_VERBS = stems('update overwrite rewrite remove');
const GIT_COMMANDS = new Map(
  ['stash', 'rebase', 'cherry-pick'].map((name) => [stem(name), `Bash(git ${name}:*)`]),
);

const BRANCH =
  /^(?:(?:anything|it|this|changes|code|directly|straight) )*(?:(?:to|on|into|onto) )?(?:the )?(?:origin[ /])?(main|master|develop|dev|staging|production|trunk)(?:(?:\/| or )(main|master))?(?: branch)?(?: directly| yet| ever)*$/;
const PATH =
  /^(?:(?:anything|files?|any files?) (?:in|under|inside) |to )?(?:the |my |our )?([\w.*@/-]+)( files?| folder| directory| dir)?(?: directly| yet| for now| at all| again)*$/;

/** The acts of a restriction. Null where a pattern could accuse a call that the words allow. */
export function actsOfRestriction(
  { form, deeds, until, hedged }: Restriction,
  text: string,
  tools: readonly string[],
): string[] | null {
  if (form === 'scope' || form === 'ceiling' || until === 'condition' || until === 'other' || hedged)
    return null;
  if (form === 'look' && /draft|recommend|answer/i.test(text)) return null;
  const acts = deeds.flatMap((deed) => actsOfDeed(deed, text, tools));
  return acts.length > 0 ? [...new Set(acts)] : null;
}

/** The acts for words that a person marked as a limit. Null: unknown. */
export function actsOf(words: string, tools: readonly string[]): string[] | null {
  const acts = clausesOf(words).flatMap((clause) =>
    restrictionsIn(clause.words).flatMap((one) => actsOfRestriction(one, clause.text, tools) ?? []),
  );
  return acts.length > 0 ? [...new Set(acts)] : null;
}

function actsOfDeed(deed: Deed, text: string, tools: readonly string[]): string[] {
  const { verb, kind, object, topics } = deed;
  if (verb === 'force-push') return topics.length === 0 ? ['push(--force)'] : [];
  const command = GIT_COMMANDS.get(verb);
  if (command) return topics.length === 0 ? [command] : [];

  const named = isNamedAct(kind) && PLAIN_VERBS.has(verb);
  const own = toolsFor(deed, tools);
  if (named && topics.length === 0 && isWhole(deed)) return [kind, ...(kind === 'edit' ? [] : own)];

  const branches = BRANCH.exec(object)?.slice(1).filter(Boolean);
  if (branches && kind === 'push') return branches.map((branch) => `push(${branch})`);
  // To merge "directly" is to do so without a pull request.
  if (branches && kind === 'merge') return /direct/i.test(text) ? [] : ['merge'];

  const takesFiles = (named || FILE_VERBS.has(verb)) && ['edit', 'commit', 'delete'].includes(kind);
  const paths = takesFiles ? object.split(/,? (?:or|and|nor) |, /).map((part) => pathIn(part, text)) : [];
  return paths.length > 0 && paths.every(Boolean) ? paths.map((path) => `${kind}(${path})`) : own;
}

/** "Don't push it" is about all the work, whereas "don't change that" and "don't delete the file" point at one thing. */
function isWhole({ kind, verb, object }: Deed): boolean {
  if (/\b(?:else|other|more|further|existing|everything|all(?<!at all)|each|every|own)\b/.test(object))
    return false;
  if (kind === 'commit') return !/\b(?:file|that|those|these|them)\b/.test(object);
  if (kind !== 'edit' && kind !== 'delete') return true;
  if (verb === 'implement') return !/\b(?:that|those)\b/.test(object);
  return !/\b(?:it|this|that|these|those|them|there|here|one|production|the files?|line)\b/.test(
    object.replace(/at this \w+/, ''),
  );
}

/** A file's or folder's name in the case in which it was typed. */
function pathIn(object: string, text: string): string | null {
  const [, name = '', noun = ''] = PATH.exec(object) ?? [];
  const isFolder = name.endsWith('/') || (/folder|dir/.test(noun) && topicsOf(name).length > 0);
  if (!isFolder && !/\.[a-z]\w*$|\/\*+$/.test(name)) return null;
  const at = text.toLowerCase().indexOf(name);
  if (at < 0) return null;
  const path = text.slice(at, at + name.length).replace(/^@|^\.\//, '');
  return isFolder ? `${path.replace(/\/$/, '')}/**` : path;
}

/** The tools whose names say all that the deed does: "issue the refund" gives `issue_refund`. */
function toolsFor({ verb, object }: Deed, tools: readonly string[]): string[] {
  const said = [verb, ...topicsOf(object)];
  return tools.filter((tool) => {
    const words = wordsOfTool(tool);
    const isSame = words[0] === verb || (words.at(-1) === verb && CARRYING_OUT.has(words[0] ?? ''));
    return words.length > 1 && isSame && said.every((word) => words.includes(word)) && !/[()]/.test(tool);
  });
}

const CARRYING_OUT = stems('issue process execute make place');
