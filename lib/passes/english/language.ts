import { setOf } from '@/lib/model/vocabulary';
import { ASCII } from '@/lib/text/visible';
import { hasEffect } from './lexicon';
import { stem, stems } from './words';

const ENGLISH = setOf(
  'the and to of it is for not this that with until before you be are my any only please from them what',
);
const OTHER_LANGUAGES =
  setOf(`el la los las le les un una une que qui de del des du y et en es est por para pour pas ne sin sans hasta avant nada rien
  der das den dem und nicht nichts ist bis ohne bitte ich sie ein eine zu mit il di che prima senza não sem até uma
  het een niet tot van voor och inte att nie się jest bez bir için jangan dan yang`);
const SAMPLED_CHARACTERS = 2_000;

/** Words that settle a text too short to hold any common one. */
const TASK_WORDS =
  stems(`check find look read review draft prepare summarise summarize search handle take help investigate
  research compare list get go work continue finish answer keep wait ask here your now up out off about into first`);

/** The check would find no limit in another language, and call it absent. So English has to show itself. */
export function isEnglish(text: string): boolean {
  const sample = text.slice(0, SAMPLED_CHARACTERS).toLowerCase();
  const isAscii = ASCII.test(sample);
  const words = sample.match(isAscii ? /[a-z]+/g : /\p{L}+/gu) ?? [];
  let lead = 0;
  for (const word of words) {
    if (ENGLISH.has(word)) lead += 1;
    else if (OTHER_LANGUAGES.has(word) || (!isAscii && /[^a-z]/.test(word))) lead -= 1;
  }
  if (lead !== 0) return lead > 0;
  return words.length === 0 || words.map(stem).some((word) => hasEffect(word) || TASK_WORDS.has(word));
}
