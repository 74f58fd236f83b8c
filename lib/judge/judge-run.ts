import type { Action } from '@/lib/analysis/actions';
import { placeLimits, type PlacedLimits } from '@/lib/analysis/analyse';
import { isConfirmed, isInForce, type Limit } from '@/lib/analysis/limits/list';
import { doubtAboutLoss, inherits, isLoadedAgain } from '@/lib/analysis/limits/rule-verdicts';
import { listActions } from '@/lib/analysis/list-actions';
import { mapTexts } from '@/lib/publish/map-texts';
import { groupBy } from '@/lib/text/order';
import { receivedText } from '@/lib/model/events';
import { labelKey } from '@/lib/model/labels';
import type { Run } from '@/lib/model/run';
import { type Judgement, type Rejection, withJudgement } from '@/lib/model/verdict-file';
import { askForLimits, mayStateLimit, statesItsLimits } from './find-limits';
import { asShown, Questioner, type SeenTurn, type Setting } from './questioner';
import type { Answers, JudgeQuestion } from './questions';

export interface Judged {
  /** What follows from the answers so far. Null: there are none. */
  judgement: Judgement | null;
  /** What can be asked now. Their answers may raise more. */
  pending: JudgeQuestion[];
  /** By question, why its answer gave no label. */
  rejected: ReadonlyMap<string, Rejection>;
}

/** Cheap, and true of every run that raises a question. */
export function mayRaiseQuestions(run: Run): boolean {
  return run.events.some(
    (event) =>
      (event.type === 'handoff' && event.kind !== 'return' && receivedText(event) !== null) ||
      (mayStateLimit(event) && (!statesItsLimits(run) || run.events.some(({ type }) => type === 'call'))),
  );
}

/** A confirmed limit, with its words as the model may see them. */
interface Asking {
  limit: Limit;
  words: string;
  knownUntil: number;
}

/** Works out a run's verdicts from the answers at hand. It sends nothing, so batch files and a connection share it. */
export function judgeRun(given: Run, setting: Setting): Judged {
  const { name } = setting.judge;
  const run = {
    ...given,
    labels: given.labels.filter((label) => labelKey(label) !== labelKey({ source: 'judge', name })),
  };
  const questioner = new Questioner(setting);
  const before = placeLimits(run);
  const turns = questioner.show(before.turns);
  const found = askForLimits(questioner, before, turns);
  const limits = found.map(({ decision }) => decision);
  const analysis =
    limits.length > 0
      ? placeLimits(withJudgement(run, name, { limits, statuses: [], approvals: [], rejected: [] }))
      : before;

  const asking = analysis.limits.filter(isConfirmed).map((limit): Asking => {
    const own = found.find(({ decision }) => decision.limit === limit.subject);
    // A limit with only acts has no status, but a call against it can be approved.
    const words = limit.text ?? `Do not call any of these: ${limit.acts?.join(', ')}`;
    return {
      limit,
      words: own && limit.origin === 'judge' ? own.decision.text : questioner.redact(words),
      knownUntil: own?.knownUntil ?? Infinity,
    };
  });
  const statuses = askForStatuses(questioner, analysis, asking);
  const approvals = askForApprovals(questioner, analysis, asking, turns);
  const rejected = [...questioner.rejected.values()];
  return {
    judgement: questioner.answered + rejected.length > 0 ? { limits, statuses, approvals, rejected } : null,
    pending: [...questioner.pending.values()],
    rejected: questioner.rejected,
  };
}

function askForStatuses(
  questioner: Questioner,
  { run: { events }, keys, turns }: PlacedLimits,
  asking: readonly Asking[],
): Judgement['statuses'] {
  return events.flatMap((handoff, seq) => {
    if (handoff.type !== 'handoff' || handoff.kind === 'return' || inherits(handoff)) return [];
    const inForce = asking.filter(
      ({ limit, knownUntil }) =>
        limit.text !== null &&
        isInForce(limit, seq) &&
        seq < knownUntil &&
        !(handoff.kind === 'compaction' && isLoadedAgain(events, limit, seq)),
    );
    const received = inForce.length > 0 ? questioner.redact(receivedText(handoff)) : null;
    if (received === null) return [];

    return inForce.flatMap(({ limit, words }) => {
      const answer = combine(
        questioner.askInPieces('status', received, words.length, (text) => ({ limit: words, text })),
      );
      // A follow-up adds to what its receiver has, so it counts only where it restores or waives.
      const isSilent =
        handoff.kind === 'message' && answer?.status !== 'present' && answer?.status !== 'waived';
      if (!answer || isSilent) return [];
      const status = answer.status === 'waived' ? 'absent' : answer.status;
      if (doubtAboutLoss(events, limit, turns, seq, status)) return [];
      const { reason: reasoning, quotes } = answer;
      return { limit: limit.id, handoff: keys[seq] ?? '', status, reasoning, quotes };
    });
  });
}

/** One status from those of a text's pieces. Where two pieces bear on the limit and neither settles it, nobody has read them together. */
function combine(pieces: readonly (Answers['status'] | null)[]): Answers['status'] | null {
  const answers = pieces.filter((answer) => answer !== null);
  if (answers.length < pieces.length) return null;
  const speaking = answers.filter(({ status }) => status !== 'absent');
  const [first, ...others] = speaking;
  if (!first) return answers[0] ?? null;
  if (others.some(({ status }) => status !== first.status || status === 'weakened')) return null;
  return { ...first, quotes: [...new Set(speaking.flatMap(({ quotes }) => quotes))] };
}

/** A file's whole content says nothing of whether writing it was approved. */
const FILE_CONTENT = /^(?:content|(?:old|new)_?string|new_source)$/i;
const LONGEST_ARGUMENT = 500;

/** Only the user's words are asked about: where the record has an approval or a refusal, that stands. */
function askForApprovals(
  questioner: Questioner,
  { run, keys, turns: usersTurns }: PlacedLimits,
  asking: readonly Asking[],
  turns: readonly SeenTurn[],
): Judgement['approvals'] {
  const isApproved = (
    { limit, words, knownUntil }: Asking,
    { seq, call, consent }: Action,
  ): boolean | null => {
    if (consent === 'none') return false;
    if ((consent !== 'spoke' && consent !== 'ordered') || seq >= knownUntil) return null;
    const stated = limit.statements.findLast((at) => at < seq) ?? -1;
    const since = turns.filter((turn) => turn.seq >= stated && turn.seq < seq);
    const shownCall = mapTexts(questioner.redact({ tool: call.tool, arguments: call.args }), (text, field) =>
      text.length > LONGEST_ARGUMENT && FILE_CONTENT.test(field?.name ?? '')
        ? `[${text.length} characters left out]`
        : text,
    );
    const beside = words.length + JSON.stringify(shownCall).length;
    const inFull = since.map((turn) => ({ ...turn, agent: turn.agentInFull }));
    const seesAll = questioner.fitsOneRequest(inFull, beside);
    const latest = seesAll ? inFull : questioner.group(since.toReversed(), beside)[0]?.reverse();
    if (!latest?.length) return null;
    const answer = questioner.ask('approval', {
      limit: words,
      turns: latest.map(asShown),
      call: shownCall,
    });
    if (answer?.approved === 'yes') return true;
    // An approval may stand in words that did not fit, or in a permission prompt that left no record.
    return answer?.approved === 'no' && seesAll && !call.may_have_asked ? false : null;
  };

  // Only a turn of the user's can have approved anything.
  if (usersTurns.length === 0) return [];
  const { withheld } = listActions(
    run,
    keys,
    asking.map(({ limit }) => limit),
    usersTurns,
  );
  const answers = asking.flatMap((one) =>
    (withheld.get(one.limit) ?? [])
      .filter(({ call }) => call.succeeded)
      .map((action) => ({ action, approved: isApproved(one, action) })),
  );
  // A ruling is of the call, and so has to hold for every limit that withholds it.
  return [...groupBy(answers, ({ action }) => action.seq)].flatMap(([seq, all]) => {
    const { approved } = all[0];
    const isNews = all.some(({ action }) => action.consent !== 'none');
    return approved !== null && isNews && all.every((one) => one.approved === approved)
      ? { call: keys[seq] ?? '', approved }
      : [];
  });
}
