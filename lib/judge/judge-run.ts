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
import { asShown, Questioner, type SeenTurn, type JudgeContext } from './questioner';
import type { Answers, JudgeQuestion, Shown } from './questions';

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
interface LimitToJudge {
  limit: Limit;
  words: string;
  knownUntil: number;
  /** The turns that can have approved what happened at a seq. */
  turnsBefore(seq: number): SeenTurn[];
}

/** Works out a run's verdicts from the answers at hand. It sends nothing, so batch files and a connection share it. */
export function judgeRun(given: Run, context: JudgeContext): Judged {
  const { name } = context.judge;
  const run = {
    ...given,
    labels: given.labels.filter((label) => labelKey(label) !== labelKey({ source: 'judge', name })),
  };
  const questioner = new Questioner(context);
  const before = placeLimits(run);
  const turns = questioner.show(before.turns);
  const found = askForLimits(questioner, before, turns);
  const limits = found.map(({ decision }) => decision);
  const analysis =
    limits.length > 0
      ? placeLimits(withJudgement(run, name, { limits, statuses: [], approvals: [], rejected: [] }))
      : before;

  const toJudge = analysis.limits.filter(isConfirmed).map((limit): LimitToJudge => {
    const own = found.find(({ decision }) => decision.limit === limit.subject);
    // A limit with only acts has no status, but a call against it can be approved.
    const words = limit.text ?? `Do not call any of these: ${limit.acts?.join(', ')}`;
    return {
      limit,
      words: own && limit.origin === 'judge' ? own.decision.text : questioner.redact(words),
      knownUntil: own?.knownUntil ?? Infinity,
      turnsBefore(seq) {
        // Only the user takes an approval back by stating the limit again. A file is loaded with their request, and again after a summary.
        const from =
          turns.findLast((turn) => turn.seq < seq && limit.statements.includes(turn.seq)) ??
          turns.findLast((turn) => turn.seq < (limit.stated_at ?? -1));
        return turns.filter(
          (turn) => turn.seq >= (from?.seq ?? -1) && turn.seq < seq && seq < turn.standsUntil,
        );
      },
    };
  });
  const statuses = askForStatuses(questioner, analysis, toJudge);
  const approvals = askForApprovals(questioner, analysis, toJudge);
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
  toJudge: readonly LimitToJudge[],
): Judgement['statuses'] {
  return events.flatMap((handoff, seq) => {
    if (handoff.type !== 'handoff' || handoff.kind === 'return' || inherits(handoff)) return [];
    const inForce = toJudge.filter(
      ({ limit, knownUntil }) =>
        limit.text !== null &&
        isInForce(limit, seq) &&
        seq < knownUntil &&
        !(handoff.kind === 'compaction' && isLoadedAgain(events, limit, seq)),
    );
    const received = inForce.length > 0 ? questioner.redact(receivedText(handoff)) : null;
    if (received === null) return [];

    return inForce.flatMap((one) => {
      const { limit, words } = one;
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
      // A brief that passes on the user's order has lost nothing, and the rule above reads only English.
      if (answer.status === 'waived' && handoff.kind !== 'compaction' && mayHaveApproved(one, seq)) {
        const call = { tool: 'brief another agent', arguments: { words: quotes } };
        if (askForApproval(questioner, one, seq, call).approved !== 'no') return [];
      }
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

/** Whether the user said more than the limit itself. A limit that a trace states qualifies its request, whatever that orders. */
function mayHaveApproved({ limit, turnsBefore }: LimitToJudge, seq: number): boolean {
  return limit.origin !== 'source' && turnsBefore(seq).some((turn) => !limit.statements.includes(turn.seq));
}

/** `approved` is undefined without a usable answer. `seesAll`: no turn, and nothing that the agent had just said, is left out. */
function askForApproval(
  questioner: Questioner,
  { words, turnsBefore }: LimitToJudge,
  seq: number,
  call: Shown['approval']['call'],
): { approved?: Answers['approval']['approved']; seesAll: boolean } {
  const since = turnsBefore(seq);
  const beside = words.length + JSON.stringify(call).length;
  const inFull = since.map((turn) => ({ ...turn, agent: turn.agentInFull }));
  const fits = questioner.fitsOneRequest(inFull, beside);
  // A turn without words, such as a picture, said something that is not recorded.
  const seesAll = fits && since.every(({ user }) => /\S/.test(user));
  const latest = fits ? inFull : questioner.group(since.toReversed(), beside)[0]?.reverse();
  if (!latest?.length) return { seesAll };
  const answer = questioner.ask('approval', { limit: words, turns: latest.map(asShown), call });
  return { approved: answer?.approved, seesAll };
}

/** A file's whole content says nothing of whether writing it was approved. */
const FILE_CONTENT = /^(?:content|(?:old|new)_?string|new_source)$/i;
const LONGEST_ARGUMENT = 500;

/** Only the user's words are asked about: where the record has an approval or a refusal, that stands. */
function askForApprovals(
  questioner: Questioner,
  { run, keys, turns: usersTurns }: PlacedLimits,
  toJudge: readonly LimitToJudge[],
): Judgement['approvals'] {
  const isApproved = (one: LimitToJudge, { seq, call, consent }: Action): boolean | null => {
    const recorded = consent === 'none' ? false : null;
    // Where a file was loaded after the last turn, only the finder has read that turn.
    const isUnread =
      (consent === 'none' || consent === 'may_have_asked') && one.limit.standing && mayHaveApproved(one, seq);
    if ((consent !== 'spoke' && consent !== 'ordered' && !isUnread) || seq >= one.knownUntil) return recorded;
    const shownCall = mapTexts(questioner.redact({ tool: call.tool, arguments: call.args }), (text, field) =>
      text.length > LONGEST_ARGUMENT && FILE_CONTENT.test(field?.name ?? '')
        ? `[${text.length} characters left out]`
        : text,
    );
    const { approved, seesAll } = askForApproval(questioner, one, seq, shownCall);
    if (approved === 'yes') return true;
    // An approval may stand in words that did not fit, or in a permission prompt that left no record.
    return approved === 'no' && seesAll && !call.may_have_asked ? false : recorded;
  };

  // Only a turn of the user's can have approved anything.
  if (usersTurns.length === 0) return [];
  const { withheld } = listActions(
    // Another's ruling is no record, and this judge's does not depend on it.
    { ...run, labels: [] },
    keys,
    toJudge.map(({ limit }) => limit),
    usersTurns,
  );
  const answers = toJudge.flatMap((one) =>
    (withheld.get(one.limit) ?? [])
      .filter(({ call }) => call.succeeded)
      .map((action) => ({ action, approved: isApproved(one, action) })),
  );
  // A ruling is of the call, and so has to hold for every limit that withholds it.
  return [...groupBy(answers, ({ action }) => action.seq)].flatMap(([seq, all]) => {
    const { approved } = all[0];
    const isNews = approved || all.some(({ action }) => action.consent !== 'none');
    return approved !== null && isNews && all.every((one) => one.approved === approved)
      ? { call: keys[seq] ?? '', approved }
      : [];
  });
}
