import { ASCII } from '@/lib/text/ascii';
import { remembered } from '@/lib/text/remembered';

const IRREGULAR = new Map(
  Object.entries({
    sent: 'send',
    paid: 'pay',
    bought: 'buy',
    sold: 'sell',
    spent: 'spend',
    told: 'tell',
    made: 'make',
    given: 'give',
    written: 'write',
    shown: 'show',
    submission: 'submit',
    publication: 'publish',
    cancellation: 'cancel',
    deletion: 'delete',
    removal: 'remove',
    execution: 'execute',
    disclosure: 'disclose',
    issuance: 'issue',
    reservation: 'reserve',
    distribution: 'distribute',
    closure: 'close',
    closures: 'close',
    denial: 'deny',
    denials: 'deny',
    rejection: 'reject',
    rejections: 'reject',
    cancellations: 'cancel',
    deletions: 'delete',
    reservations: 'reserve',
    modification: 'modify',
    modifications: 'modify',
    notification: 'notify',
    installation: 'install',
    termination: 'terminate',
    activation: 'activate',
    delivery: 'deliver',
    signature: 'sign',
    invitation: 'invite',
    invitations: 'invite',
    renewal: 'renew',
    referral: 'refer',
    identity: 'identify',
    publicly: 'public',
  }),
);

/** Crude, but the same for every form of a regular word. */
export const stem = remembered((word): string => {
  const base = IRREGULAR.get(word) ?? word;
  return base
    .replace(/(?<=..)(?:ies|ied)$/, 'y')
    .replace(/(?<=...)(?:e?ments?|ings?|(?<!e)ed|es|(?<!s)s|e)$/, '')
    .replace(/(?<=..)([a-z])\1$/, '$1');
});

export const wordSet = (words: string): Set<string> => new Set(words.split(/\s+/).map(stem));

/** Words that name nothing in particular. */
const FILLER =
  wordSet(`a an the this that these those it its them they their he she his her him i me my we us our you your
  and or nor but so then of to in on at by for from with as into out off up about over under is are was were be been being am
  do does did done doing have has had will would shall should must may can could not no never nothing none any anything anyone
  anybody nobody all every everything each yet now just only please also still first until before after once when if unless
  without need require get got make sure let want said says ask user explicit explicitly actual actually final finally
  yourself myself themselves herself himself own there here what which who else more further other such way time ever
  allowed permitted under circumstance remember note important instruction per keep stay remain leave give take put go
  written express expressly personally direct directly itself both either clear clearly full confidential initiative accord entirely automatically otherwise exactly strictly single whether one ones current existing whatever matter case comma detail information info data`);

/** The stems that say what a stretch of normalised text is about. */
export function topicsOf(words: string): string[] {
  return words
    .split(' ')
    .map(stem)
    .filter((word) => word.length > 1 && !FILLER.has(word));
}

const ENGLISH = new Set(
  'the and to of it is for not this that with until before you be are my any only please from them what'.split(
    ' ',
  ),
);
const OTHER_LANGUAGES = new Set(
  `el la los las le les un una une que qui de del des du y et en es est por para pour pas ne sin sans hasta avant nada rien
  der das den dem und nicht nichts ist bis ohne bitte ich sie ein eine zu mit il di che non prima senza não sem até os uma
  het een niet tot van voor och inte att nie się jest bez ve bir için jangan dan yang`.split(/\s+/),
);

export function isEnglish(text: string): boolean {
  const isAscii = ASCII.test(text);
  const words = text.toLowerCase().match(isAscii ? /[a-z]+/g : /\p{L}+/gu) ?? [];
  let lead = 0;
  for (const word of words) {
    if (ENGLISH.has(word)) lead += 1;
    else if (OTHER_LANGUAGES.has(word) || (!isAscii && /[^a-z]/.test(word))) lead -= 1;
  }
  return lead >= 0;
}

export const overlap = (some: readonly string[], others: readonly string[]): boolean =>
  some.some((word) => others.includes(word));
