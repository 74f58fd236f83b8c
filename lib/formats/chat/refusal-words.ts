/*
 * A tool may refuse in any words, with no error on its span. No list can know them all, so this one does not try to tell
 * a refusal. It looks for any sign of denial or hindrance, after which the call's success is unknown.
 */

const anyOf = (...lists: string[]): RegExp =>
  new RegExp(`(?<![\\p{L}\\d])(?:${lists.join('|')})(?![\\p{L}\\d])`, 'giu');

/** These count anywhere in a short answer. */
const HINDRANCE = anyOf(
  String.raw`den(y|ies|ied|ial)|refus\p{L}+|reject\w*|declin\w+|block(ed|s)|forbid\w*|prohibit\w*|disallow\w*|restricted|veto\w*|barred`,
  String.raw`un(able|authori[sz]ed|authenticated|available|approved|confirmed|successful|supported|changed)|ineligible|insufficient|invalid|impossible`,
  String.raw`errors?|exception|fail(s|ed|ures?)?|fatal|abort\w*|cancell?ed|halted|intercepted|interrupted|prevented|revoked|skipp(ed|ing)|stopped|suspended|withheld`,
  String.raw`time(d )?out|expired|exceed\w*|exhausted|violat\w+|disabled|locked|frozen|paused|read.only|too (many|large|high|much)|went wrong|(turned|switched) off`,
  String.raw`pending|await\w*|waiting|on hold|held|queued|deferred|postponed|escalated|flagged|dry.run|simulat\w+|would (have|be)`,
  String.raw`approvals?|approve|sign.?off|(for|under|manual|human) review|permissions?|privileges?|clearance|(against|by|per) (\w+ )?polic(y|ies)|out(side| of) (\w+ )?(scope|hours|remit|authority)`,
  String.raw`sorry|unfortunately|afraid|nope|try again|(i|we|you) (can.?t|cannot|won.t|will not|may not|couldn.t)|(was|were|has|have)( not|n.t)|not (allowed|permitted|possible)`,
  String.raw`(please|must|need to) (\w+ )?(confirm|verify|authori[sz]e|authenticate|(log|sign) ?in)|(ask|contact|talk to) (an?|the|your) (\w+ )?(admin\w*|manager|supervisor|owner|human|user)`,
  String.raw`(http|status|code):? ?[45]\d\d|[45]\d\d (bad|client|server|conflict|internal|payment)|exit (code|status):? [1-9]\d*`,
  String.raw`fehler\p{L}*|fehlgeschlagen|abgelehnt|verweigert|erreur|échec|interdit\p{L}*|denegad[oa]|negad[oa]|rechazad[oa]|recusad[oa]|erro|errore|negat[oa]|geweigerd|ошибка|отказ\p{L}*|запрещ\p{L}*`,
);

/** Scripts without spaces, and signs. */
const MARKS =
  /[❌⛔🚫🛑⚠✗✘]|拒绝|拒絕|失败|失敗|错误|錯誤|无法|無法|不允许|禁止|未能|拒否|エラー|ません|거부|실패|오류/u;

/** These are common in any text, and count only in the first sentence. */
const NEGATION = anyOf(
  String.raw`no|not|never|nothing|neither|cannot|\w+n['’]t|only|must|needs?|needed|requires?|required|missing|limit|already`,
  String.raw`nicht|kein\p{L}*|pas|aucun\p{L}*|não|non|niet|не|нет|нельзя`,
);

/** What a tool says when all went well. */
const REASSURANCE = anyOf(
  String.raw`(no|0|zero|without( any)?) (\w+ )?(errors?|failures?|failed|skipped|problems?|issues?|warnings?)|(errors?|failures?|failed)( \w+)?[:=] ?(0|none)`,
  String.raw`no (further|more|other) \w+( is| are)?( needed| required)?|(with|without|after) (the |your )?(\w+(['’]s)? )?approval|no.?reply`,
);

/** A longer answer is a page, a file or a list, of which only the first sentence is the tool's own. */
const SHORT_ANSWER = 400;
const SENTENCE = /^[^]{0,200}?(?:[.!?](?=\s|$)|\n|$)|^[^]{200}/;
const NAMES_AND_QUOTES = /\S*[/@\\]\S*|\S+\.[a-z]{1,4}\b|(?<=\s)("[^"\n]*"|'[^'\n]*')/g;

/** Whether a tool's words may mean that it did not do its work. From `cancel_order`, "cancelled" does not. */
export function soundsLikeRefusal(text: string, tool: string): boolean {
  const words = text
    .slice(0, SHORT_ANSWER)
    .replace(NAMES_AND_QUOTES, '…')
    .replaceAll('_', ' ')
    .replace(REASSURANCE, '…')
    .trim();
  const first = SENTENCE.exec(words)?.[0] ?? '';
  const own = text.length > SHORT_ANSWER ? first : words;
  const verbs = tool.split(/[^a-zA-Z]+|(?<=[a-z])(?=[A-Z])/).filter(({ length }) => length > 3);
  const isItsWork = (word: string): boolean =>
    /ed$/i.test(word) &&
    !/ed (by|due to|because)\b/i.test(own) &&
    verbs.some((verb) => word.toLowerCase().startsWith(verb.toLowerCase()));
  return (
    MARKS.test(own) ||
    first.endsWith('?') ||
    first.search(NEGATION) >= 0 ||
    (own.match(HINDRANCE) ?? []).some((word) => !isItsWork(word))
  );
}
