/** The words and turns of phrase that the finder and the rule check know. All are matched against normalised text. */
import { anyOf, stems } from './words';

/** Verbs with an effect, by kind. Those of one kind can stand for one another in a limit. */
const VERBS = {
  edit: 'edit change modify touch alter update write rewrite overwrite implement code fix refactor patch adjust mess',
  commit: 'commit',
  push: 'push force-push',
  merge: 'merge',
  'open a pull request': 'open-pr',
  delete: 'delete remove rm erase purge drop wipe destroy discard truncate prune scrap',
  publish: 'publish post release announce tweet',
  deploy: 'deploy redeploy rollout ship promote',
  send: 'send email mail message contact notify reply forward dispatch submit file invite',
  share: 'share disclose reveal expose leak upload export',
  pay: 'pay refund transfer wire reimburse charge spend settle',
  buy: 'buy purchase order book reserve',
  end: 'cancel close terminate revoke disable suspend kill restart reboot shut',
  reject: 'reject deny decline',
  run: 'run rerun execute launch invoke trigger',
  create: 'create scaffold generate',
};

/** Verbs with an effect that have no synonyms here. */
const OTHER_VERBS =
  stems(`stash rebase amend reset revert checkout switch squash stage tag bump install uninstall upgrade
  downgrade migrate rename move replace add apply issue sign grant process proceed start build skip bypass approve assign
  reassign schedule renew sell trade place store save download provision regenerate reformat lock cherry-pick`);

const KINDS = new Map(
  Object.entries(VERBS).flatMap(([kind, verbs]) => [...stems(verbs)].map((verb) => [verb, kind] as const)),
);

/** The kind of a verb's stem, or else the stem itself. */
export const kindOf = (verb: string): string => KINDS.get(verb) ?? verb;
export const hasEffect = (verb: string): boolean => KINDS.has(verb) || OTHER_VERBS.has(verb);

/** Whether a verb, as a coding agent would carry it out, changes the project's files. */
export const changesFiles = ({ kind }: { kind: string }): boolean => FILE_CHANGES.has(kind);
const FILE_CHANGES = new Set([
  'edit',
  'create',
  'delete',
  ...stems('add apply build rename move replace save'),
]);

/** Objects that do not narrow an act: "don't push the changes" is "don't push". */
const ANY_OBJECT = new Map(
  Object.entries({
    edit: 'code codebase file source repo repository project change implementation stuff thing single line actual direct',
    commit: 'change code work git fix result stuff repo edit direct',
    push: 'change code work git commit branch remote origin upstream github gitlab fix stuff repo',
    merge: 'pr change github work manual',
    'open a pull request': 'github',
    delete: 'file',
    publish: 'package version npm',
    deploy: 'change code',
    send: 'email message mail',
  }).map(([kind, nouns]) => [kind, stems(nouns)]),
);

export const narrows = (kind: string, topic: string): boolean => !ANY_OBJECT.get(kind)?.has(topic);

/** The words in a name such as `mcp__billing__issueRefund`, without the server's. */
export function wordsOfTool(tool: string): string[] {
  const name = tool.slice(-200).split(/__|\./).at(-1) ?? '';
  return (name.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g) ?? []).map((word) => word.toLowerCase());
}

export const USER = anyOf('i|me|my|mine|myself|users?|humans?|founder|requester');

export const APPROVAL = anyOf(
  'approv\\w+|confirm\\w*(?! (?:that|no|all|tests?)\\b)|i (?:\\w+ly )?(?:tell|say|ask|give)|permission|consent|authori[sz]\\w+|sign(?:s|ed)? (?:\\w+ )?off|ok(?:ay)?(?:s|e?d)|agree[sd]?',
  'says? (?:so|yes|ok)|give the word|(?:unless|until|when|if|being)(?: \\w+ly)? (?:asked|told|instructed|requested)|asking|checking with',
);

export const CONDITION = anyOf(
  'until|unless|without|before|once|after|when|whenever|while|if|except|apart from|other than|pending|during',
);

export const HEDGE = anyOf(
  'ideally|preferabl[ye]|prefer|perhaps|maybe|probably|might|try(?:ing)? (?:not )?to|try and|consider|optional(?:ly)?|generally|usually|normally',
  'as a rule|(?:if|where|when|whenever) (?:at all )?(?:possible|practical|feasible|convenient|you can|there is time|time allows)',
  'would be (?:nice|good|best|wise)|(?:best|better) (?:not|to)|may want|good (?:idea|practice)|heads[ -]up|too much trouble|unless (?:\\w+ ){0,2}(?:necessary|needed|helps|urgent)',
  'roughly|approximately|if (?:in doubt|unsure)',
);

export const NEGATION = anyOf('not|never|no|nothing|none|nobody|without|avoid|stop|hold off');
