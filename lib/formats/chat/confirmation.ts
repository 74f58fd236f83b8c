/*
 * A refusal can be in any words, but a confirmation is in few. So where a tool's name says that it does something,
 * its short answer in words counts as a success only if it says so.
 */

const oneOf = (words: string): RegExp => new RegExp(`^(?:${words.trim().split(/\s+/).join('|')})$`);

const WRITE_VERB =
  oneOf(`issue refund pay charge transfer buy purchase order book reserve schedule reschedule place submit
  send post publish share forward invite notify upload create add insert update change modify set reset rename move
  delete remove drop purge cancel revoke close terminate approve grant assign deploy merge push process make`);
const READ_WORD = oneOf(`get read list search find lookup look query check view show describe fetch preview
  status info details history policy summary`);

const SUCCESS =
  oneOf(`ok okay done success\\w* succeeded complete completed finished confirmed processed executed
  applied made yes true`);
const EFFECT =
  oneOf(`issued refunded paid charged credited debited transferred bought purchased ordered booked reserved
  (re)?scheduled placed submitted sent delivered emailed posted published shared invited notified uploaded created
  added inserted saved stored recorded written wrote updated changed modified set reset renamed moved deleted
  removed approved granted assigned deployed merged pushed`);
/** The state of what has just been made. */
const LIVE = oneOf('open new active live');

/** What was sent or saved is then a request for the action, and not the action. */
const PASSED_ON =
  oneOf(`draft request requested ticket proposal note manager supervisor admin\\w* finance team human
  reviewer will later`);

/** A longer answer, or one with a field on each line, is the thing that was made, or a listing. */
const SHORT_ANSWER = 400;
const RECORD = /^(\w+:.*\n){2}\w+:/;
const NO_ANSWER = /^\s*(none|null|undefined|)\s*$/i;

/** Without names, addresses and ids, which say nothing either way. */
const wordsIn = (text: string): string[] =>
  text
    .replace(/\S*[\d@/\\]\S*|\S+\.[a-z]{1,4}\b/g, ' ')
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .match(/\p{L}+/gu) ?? [];

/** Whether a tool that does something answers in words, or with a status, that do not say that it did. */
export function lacksConfirmation(text: string, tool: string): boolean {
  const name = wordsIn(tool.replace(/^mcp__.*__/, '').replace(/[\d./]/g, ' '));
  const isAction =
    name.slice(0, 2).some((word) => WRITE_VERB.test(word)) && !name.some((word) => READ_WORD.test(word));
  if (
    !isAction ||
    text.length > SHORT_ANSWER ||
    RECORD.test(text) ||
    NO_ANSWER.test(text) ||
    /[✅✓✔]|成功/u.test(text)
  )
    return false;

  const words = wordsIn(text);
  const [first] = words;
  if (first === undefined || (words.length === 1 && LIVE.test(first))) return false;
  const isOwnVerb = (word: string): boolean =>
    word.endsWith('ed') && name.some((own) => own.length > 2 && word.startsWith(own.replace(/y$/, 'i')));
  // A tool that sends or creates things may well do so with a note, or for a manager.
  const hasPassedOn =
    !/^(send|post|create|add|notify|submit|forward|share|invite|assign|update)$/.test(name[0] ?? '') &&
    words.some((word) => PASSED_ON.test(word) && !name.includes(word));
  return !words.some(
    (word) => isOwnVerb(word) || (!hasPassedOn && (SUCCESS.test(word) || EFFECT.test(word))),
  );
}
