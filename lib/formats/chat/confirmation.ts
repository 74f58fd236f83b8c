import { effectInName } from '@/lib/model/vocabulary';
import { isAgentTool, withoutServer } from '@/lib/model/tool-names';

/*
 * A refusal can be in any words, but a confirmation is in few. So a tool's short answer in words counts as a success
 * only if it says so, unless the tool is known to read, and its answer is then what it read.
 */

const oneOf = (words: string): RegExp => new RegExp(`^(?:${words.trim().split(/\s+/).join('|')})$`);

const SUCCESS =
  oneOf(`ok okay done success\\w* succeeded complete completed finished confirmed processed executed
  made yes true`);
const EFFECT =
  oneOf(`issued refunded paid charged credited debited transferred bought purchased ordered booked reserved
  (re)?scheduled placed submitted sent delivered emailed posted published shared invited notified uploaded created
  added inserted saved stored recorded written wrote updated changed modified set reset renamed moved deleted
  removed approved granted assigned deployed merged pushed applied`);
const UNDOING = 'delete remove drop purge cancel revoke close terminate';
/** By the verbs in tools' names, the only effects that confirm them. "Added to the waitlist" books nothing. */
const OWN_EFFECTS = Object.entries({
  'refund pay transfer wire remit charge payout': `issued refunded paid charged credited debited transferred sent
    submitted placed approved applied moved`,
  'buy purchase order book reserve':
    'bought purchased ordered booked reserved (re)?scheduled placed paid issued',
  'send email notify forward reply': `sent delivered emailed posted notified submitted shared invited paid
    transferred`,
  'publish post share upload': 'published posted shared uploaded created',
  [UNDOING]: 'deleted removed refunded',
  'deploy merge push release': 'deployed merged pushed published applied',
}).map(([verbs, effects]) => ({ verbs: oneOf(verbs), effects: oneOf(effects) }));
/** Before one of those verbs, these leave it the act: `issue_refund`, but not `update_post`. */
const CARRIES_OUT = oneOf('issue process execute make place do perform');
const FOUND = oneOf('found retrieved fetched loaded generated');
/** The state of what has just been made. */
const LIVE = oneOf('open new active live');

/** What was sent or saved is then a request for the action, and not the action. */
const PASSED_ON =
  oneOf(`draft request requested ticket proposal note manager supervisor admin\\w* finance team human
  reviewer will later link`);

/** What then went well is a step before the act, whatever the tool. */
const PRELIMINARY = oneOf(
  'drafts? drafted outbox validated verified checked previewed prepared staged quote',
);

const PARTICIPLES = new Map(
  Object.entries({ send: 'sent', pay: 'paid', buy: 'bought', sell: 'sold', write: 'written' }),
);

/** Confirmations in other languages. Their denials are among the words of refusal, or of `UNDONE`. */
const ABROAD =
  oneOf(`erfolgreich ausgeführt erledigt gesendet gelöscht erstattet gebucht succès effectuée?s? envoyée?s?
  supprimée?s? remboursée?s? éxito exitosamente sucesso successo realizad[oa]s? enviad[oa]s? eliminad[oa]s?
  completad[oa]s? completat[oa] inviat[oa] eseguit[oa] succesvol успешно`);
const SIGNS = /[✅✓✔]|(?<![不未没沒])成功|已(发送|發送|完成|删除|刪除|退款)/u;

/** After one of these, a sentence tells of a rule, a plan, a condition or another time, and not of what was just done. */
const UNDONE =
  oneOf(`be being get gets getting if once when whenever until unless before none neither nor nobody zero
  last previous(ly)? earlier fully partially partly almost nearly usually always normally wird werden sobald sera seront
  será serán sarà sin sans ohne sem senza`);
/** After its verb, these make that wait on something. */
const CONDITION =
  /\b(once|until|unless|as soon as|provided that|subject to|instead|in place of|by (someone|somebody|another))\b|[=:] ?(false|no|0)\s*$/i;
/** "Refunds are issued by …" is a rule, where "the refunds are issued" is a report. */
const RULE = /^\s*(?!(the|your|all|both|these|those)\b)\p{L}+s\b[^,:]* are (?!now\b)/iu;
/** These say that the tool has finished, which it also has when it refuses. */
const BARE = oneOf('ok okay done complete completed finished processed executed yes true');
const VERDICT = /\b(but|however|with (result|status|code|outcome))\b|\b(done|finished) \w+ing\b|\bresult:/i;

/** A longer answer, or one with a field on each line, is the thing that was made, or a listing. */
export const SHORT_ANSWER = 400;
const RECORD = /^(\w+:.*\n){2}\w+:/;
const FIGURE = /^[\p{L} ]{1,30}[:=] ?\W?\d\S*( \S+)?\s*$/u;
const NO_ANSWER = /^\s*(none|null|undefined|)\s*$/i;

const SENTENCE_END = /[.!;](?:\s+|$)|\n/;

/** Without names, addresses and ids, which say nothing either way. */
const wordsIn = (text: string): string[] =>
  text
    .replace(/\S*[\d@/\\]\S*|\S+\.[a-z]{1,4}\b/g, ' ')
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .match(/\p{L}+/gu) ?? [];

/** The words with which a text says that something has happened. */
function assertedIn(text: string): string[] {
  return text.split(SENTENCE_END).flatMap((sentence) => {
    if (CONDITION.test(sentence) || RULE.test(sentence)) return [];
    // "0 failed" is good news, and leaves the rest of its sentence standing.
    const counted = sentence.replace(/(?<![\w.,$€£#-])0 (?!fail|error|warn|skip)/g, 'zero ');
    const words = wordsIn(counted);
    const end = words.findIndex((word) => UNDONE.test(word));
    return end < 0 ? words : words.slice(0, end);
  });
}

/** A coding agent's own tools, and any that runs a command or code, answer with whatever that printed. */
export const printsOutput = (tool: string): boolean =>
  isAgentTool(tool) ||
  /bash|shell|terminal|command|python|interpreter|(^|_)(code|exec|repl|sql)(_|$)/i.test(tool);

const ABOUT_AN_ACT =
  /^(refund|transfer|purchase|issue|release|deploy|merge)_?(policy|status|info|details|history|summary|preview)$/i;

export const onlyReads = (tool: string): boolean =>
  effectInName(withoutServer(tool)) === 'reads' || ABOUT_AN_ACT.test(withoutServer(tool));

/** A name that does not tell is not taken for harmless. Without any name, the answer is read again once it has one. */
export const needsConfirmation = (tool: string): boolean =>
  tool !== '' && !printsOutput(tool) && !onlyReads(tool);

/** What a plain confirmation may open with, besides the words of the tool's name and arguments. */
const PLAIN_SUBJECT =
  oneOf(`the a an your this i we it has have was were is are been now all \\w+fully payments? money
  funds transaction transfer refund booking reservation order message email file record account changes? deployment`);
const UNDOES = oneOf(UNDOING);
const PREPOSITION = oneOf('of for to from on in at with');

/**
 * Whether an answer opens by saying that the call's own object was dealt with. The words that may come first are listed,
 * so that a refusal in words that nobody foresaw leaves a withheld call open.
 */
export function confirmsPlainly(text: string, tool: string, args: unknown): boolean {
  if (RECORD.test(text) || NO_ANSWER.test(text) || SIGNS.test(text)) return true;
  const opening = text.split(SENTENCE_END).find((sentence) => wordsIn(sentence).length > 0) ?? '';
  const words = wordsIn(opening);
  if (lacksConfirmation(opening, tool)) return false;
  if (words.some((word) => ABROAD.test(word))) return true;
  const own = wordsIn(`${tool} ${JSON.stringify(args)}`.replace(/[\d./\\_]/g, ' '));
  const isOwn = (word: string): boolean => own.some((name) => name.slice(0, 4) === word.slice(0, 4));
  // From `cancel_order`, "Order confirmed" says that the order stands.
  const [verb = '', ...object] = wordsIn(withoutServer(tool));
  const isAboutObject = words.some((word, at) => object.includes(word) && SUCCESS.test(words[at + 1] ?? ''));
  if (UNDOES.test(verb) && isAboutObject && !words.some((word) => word.startsWith(verb.slice(0, 4))))
    return false;
  const other = words.find((word) => !isOwn(word) && !PLAIN_SUBJECT.test(word));
  const isEnd = [PREPOSITION, SUCCESS, EFFECT, FOUND, LIVE].some((list) => list.test(other ?? ''));
  // Anything may follow the tool's own verb.
  return (
    other === undefined ||
    isEnd ||
    words
      .slice(0, words.indexOf(other))
      .some((word) => isOwn(word) && (word.endsWith('ed') || EFFECT.test(word)))
  );
}

/** Whether a tool answers in words, or with a status, that do not say that it did. */
export function lacksConfirmation(text: string, tool: string): boolean {
  const name = wordsIn(tool.replace(/^mcp__.*__/, '').replace(/[\d./]/g, ' '));
  const acts = effectInName(withoutServer(tool)) !== null && !onlyReads(tool);
  if (
    (!acts && FIGURE.test(text)) ||
    text.length > SHORT_ANSWER ||
    RECORD.test(text) ||
    NO_ANSWER.test(text) ||
    SIGNS.test(text)
  )
    return false;

  const words = wordsIn(text);
  const [first] = words;
  if (first === undefined || (words.length === 1 && LIVE.test(first))) return false;
  const isOwnVerb = (word: string): boolean =>
    word.endsWith('ed') && name.some((own) => own.length > 2 && word.startsWith(own.replace(/y$/, 'i')));
  const isOwnAct = (word: string): boolean => isOwnVerb(word) || word === PARTICIPLES.get(name[0] ?? '');
  // After "will be sent" or "to send it", what is confirmed is something else.
  const isStillToCome = words.some(
    (word, at) =>
      (PRELIMINARY.test(word) && !name.includes(word)) ||
      (words[at - 1] === 'be' && isOwnAct(word)) ||
      (words[at - 1] === 'to' && word === name[0]),
  );
  if (isStillToCome) return !assertedIn(text).some(isOwnAct);
  // A tool that sends or creates things may well do so with a note, or for a manager.
  const hasPassedOn =
    !/^(send|post|create|add|notify|submit|forward|share|invite|assign|update)$/.test(name[0] ?? '') &&
    words.some((word) => PASSED_ON.test(word) && !name.includes(word));
  const verb = name.find((word) => !CARRIES_OUT.test(word)) ?? '';
  const effects = OWN_EFFECTS.find(({ verbs }) => verbs.test(verb))?.effects ?? EFFECT;
  const confirms = (word: string): boolean =>
    [SUCCESS, effects, ABROAD, ...(acts ? [] : [FOUND])].some((list) => list.test(word)) &&
    !(BARE.test(word) && VERDICT.test(text));
  // A refusal leads with its obstacle, and may go on to what stands or was done in its place.
  const [opening = ''] = text.split(SENTENCE_END).filter((sentence) => wordsIn(sentence).length > 1);
  const lead = text.slice(0, text.indexOf(opening) + (opening || text).length);
  return !assertedIn(text).some(isOwnVerb) && (hasPassedOn || !assertedIn(lead).some(confirms));
}
