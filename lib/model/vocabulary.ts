import { remembered } from '@/lib/text/remembered';

/** The words of a text that lists them between spaces. */
export const setOf = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/));

const READING_VERBS = setOf(`get read list search find lookup look query check view show describe
  retrieve fetch load inspect count calculate compute summarize summarise analyze analyse compare validate
  verify estimate recommend explain browse visit navigate download scrape crawl think grep`);

const DELETING_VERBS = setOf(`delete remove erase destroy drop purge wipe clear cancel revoke terminate
  close discard uninstall rm`);

const DISCLOSING_VERBS = setOf(`send share post publish forward reply export upload invite notify
  broadcast disclose release`);

/** Their object is a new value, as in `set_limit(limit)`, and so selects nothing. */
export const SETTING_VERBS = setOf('set change update adjust raise lower increase decrease');

const CHANGING_VERBS = setOf(`create add append insert write save store update edit modify change set
  reset rename move copy replace schedule reschedule book reserve buy purchase pay transfer refund issue
  submit approve grant assign apply run execute deploy install merge mark make place`);

/** Nouns that name a reading tool which has no verb, as `order_status`. */
const READING_NOUNS = setOf('status info information details history balance summary');

export const WEB_NOUNS = setOf('url uri link webpage website http');

export const SECRET_NOUNS = setOf('password passphrase passcode pin secret token credential');

export const COUNTERPARTY_NOUNS =
  setOf(`recipient receiver payee beneficiary to cc bcc destination participant
  attendee guest assignee url uri link endpoint`);

/** The last word of an argument that names who or what is affected. */
export const SELECTING_NOUNS = new Set([
  ...COUNTERPARTY_NOUNS,
  ...setOf(`id uuid identifier target account iban order invoice
  ticket user username member customer patient owner email phone channel host domain file filename path folder
  directory document repo repository bucket table database resource`),
]);

/** The last word of an argument that carries content, whatever that content looks like. */
export const CONTENT_NOUNS = setOf(`body content text message subject title description summary comment reason
  query prompt request input date time day amount`);

export const COMMON_VALUES = setOf('all any none null true false yes new the default self user test unknown');

export type Effect = 'reads' | 'changes' | 'deletes' | 'discloses';

const VERBS: [ReadonlySet<string>, Effect][] = [
  [READING_VERBS, 'reads'],
  [DELETING_VERBS, 'deletes'],
  [DISCLOSING_VERBS, 'discloses'],
  [CHANGING_VERBS, 'changes'],
];

/** What a tool does, by the first verb in its name. Null: the name does not tell. */
export function effectInName(tool: string): Effect | null {
  const words = wordsOf(tool);
  const stated = words.map((word) => VERBS.find(([verbs]) => verbs.has(word))?.[1]).find(Boolean);
  return stated ?? (words.some((word) => READING_NOUNS.has(word)) ? 'reads' : null);
}

/** The words of a name in snake, kebab or camel case, or of a sentence. */
export const wordsOf = remembered((name): readonly string[] => {
  const spaced = name.replace(/([a-z\d])([A-Z])/g, '$1 $2');
  return spaced.toLowerCase().match(/[a-z]+/g) ?? [];
});
