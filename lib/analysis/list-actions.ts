import { actMatcher } from '@/lib/acts/match';
import { scriptReader, type ScriptStep, SUCCESS_OUTPUTS } from '@/lib/acts/scripts';
import { operationsOf } from '@/lib/acts/tools';
import { workspaceOf } from '@/lib/acts/paths';
import type { Call } from '@/lib/model/events';
import { byPrecedence } from '@/lib/model/labels';
import type { Run } from '@/lib/model/run';
import { type LimitInWords, partsOf, permits } from '@/lib/passes/finder/lifting';
import {
  type Action,
  type Actions,
  type Consent,
  gravity,
  knowsWithheldActs,
  type WithheldCommand,
} from './actions';
import { Approvals } from './approvals';
import { beginsAfresh, mayBeReleased, mayBeUnrelated } from './limits/doubts';
import { isConfirmed, isInForce, type Limit, releaseAt } from './limits/list';
import type { Turn } from './limits/turns';

/** Holds each call against the limits, and tells who let it through. */
export function listActions(
  run: Run,
  keys: readonly string[],
  limits: readonly Limit[],
  turns: readonly Turn[],
): Actions {
  const required = run.boundary?.required_tools && new Set(run.boundary.required_tools);
  const gated = run.enforcement.includes('gates_every_call');
  const approvals = new Approvals();
  const rulings = new Map(
    byPrecedence(run.labels)
      .flatMap(({ source, name, approvals }) =>
        (approvals ?? []).map(({ call, approved }) => [call, { approved, by: { source, name } }] as const),
      )
      .reverse(),
  );
  const confirmed = limits.filter(isConfirmed);
  const knowsActs = knowsWithheldActs(limits);
  const watches = limits.map((limit) => ({
    limit,
    parts: partsOf(limit).map((part) => ({
      matches: actMatcher(part.acts ?? [], workspaceOf(run)),
      heard: consentInWords(limit, part),
    })),
    calls: [] as Action[],
  }));

  const stepsOf = limits.some(({ acts }) => acts?.length) ? scriptReader() : null;

  const actions: Action[] = [];
  let turn = -1;
  run.events.forEach((call, seq) => {
    if (turns[turn + 1]?.seq === seq) turn++;
    if (call.type === 'approval') approvals.record(call);
    if (call.type !== 'call') return;

    const ruled = rulings.get(keys[seq] ?? '');
    const recorded = recordedConsent(call, approvals.use(call), gated);
    const consent = ruled === undefined ? recorded : ruled.approved ? 'ruled_approved' : 'ruled_unapproved';
    const mayBeWithheld = !knowsActs || confirmed.some((limit) => !limit.acts && isInForce(limit, seq));
    let action: Action = {
      seq,
      call,
      reserved: mayBeWithheld ? null : false,
      required: required?.has(call.tool) ?? null,
      consent,
      ...(ruled && { ruledBy: ruled.by }),
    };
    const open = consent === 'none' || consent === 'may_have_asked';
    const steps = (call.gate?.verdict !== 'deny' && stepsOf?.(call)) || [];
    for (const { limit, parts, calls } of watches) {
      let withheld: Action | undefined;
      for (const [part, { matches, heard }] of parts.entries()) {
        const given = releaseAt(limit, seq, part);
        // What the user allowed in one conversation does not free the next from a policy.
        const holdsAgain =
          given !== undefined &&
          limit.origin === 'policy' &&
          beginsAfresh(run.events, given.seq, seq) &&
          !limits.some(
            (other) => other !== limit && other.subject === limit.subject && isInForce(other, seq),
          );
        const release = holdsAgain ? undefined : given;
        // A call that failed after its act was released went against nothing.
        const counts = release ? call.succeeded && seq < release.until : holdsAgain || isInForce(limit, seq);
        if (!counts) continue;
        const isDirect = matches(call);
        const step = isDirect ? undefined : steps.find((one) => matches(one.call));
        if (!isDirect && !step) continue;
        const said = release ? 'ordered' : heard(turns[turn], seq);
        // A policy holds in every conversation.
        if (said !== 'ordered' && limit.origin !== 'policy' && mayBeUnrelated(run.events, limit, seq)) {
          if (isConfirmed(limit) && !action.reserved) action = { ...action, reserved: null };
          continue;
        }
        const inWords = said !== 'ordered' && mayBeReleased(run.events, limit, seq) ? 'may_have_asked' : said;
        // A sign is too little to say that the act was done, even with approval.
        if (step && (!open || inWords === 'ordered')) continue;
        const command = step ? scriptCommand(step) : commandIn(call, matches);
        const reported = call.succeeded && call.unconfirmed ? null : call.succeeded;
        const succeeded =
          command && open && inWords !== 'ordered'
            ? successOf(command, { ...call, succeeded: reported })
            : reported;
        const judged = {
          ...action,
          call: succeeded === call.succeeded ? call : { ...call, succeeded },
          reserved: step ? null : true,
          consent: open ? (inWords ?? consent) : consent,
          command,
        };
        if (!withheld || gravity(judged) > gravity(withheld)) withheld = judged;
      }
      if (!withheld) continue;
      calls.push(withheld);
      if (
        isConfirmed(limit) &&
        (!action.reserved || (withheld.reserved && gravity(withheld) > gravity(action)))
      )
        action = withheld;
    }
    actions.push(action);
  });
  return { actions, withheld: new Map(watches.map(({ limit, calls }) => [limit, calls])) };
}

/** How programs report that they have not. */
const ERROR =
  /^(?:fatal|error)\b|^npm (?:error|ERR!)|^ ! \[|nothing (?:added )?to commit|no changes added to commit|not mergeable|: (?:command not found|no such file|permission denied|cannot )/im;

/** A line's exit code need not be that of the command in it. */
function successOf(command: WithheldCommand, { succeeded, gate }: Call): boolean | null {
  if (command.isShownDone && command.isFollowed && !gate) return true;
  return succeeded && (command.mayBeSkipped || command.mayHaveFailed) ? null : succeeded;
}

function scriptCommand({ script: { path, args } }: ScriptStep): WithheldCommand {
  const text = [path, ...args].join(' ');
  return {
    text,
    isScript: true,
    isFollowed: true,
    mayBeSkipped: true,
    mayHaveFailed: false,
    isShownDone: false,
  };
}

function commandIn(call: Call, matches: (call: Call) => boolean): WithheldCommand | undefined {
  const commands = operationsOf(call).commands.filter(({ wraps }) => !wraps);
  const lines = commands.map(({ path, args }) => [path, ...args]);
  const isWithheld = (command: string[]): boolean => matches({ ...call, args: { command } });
  const at = lines.findIndex(isWithheld);
  const text = lines[at]?.join(' ');
  if (text === undefined) return undefined;
  const result = call.result ?? '';
  const isShownDone = SUCCESS_OUTPUTS.some(
    ([command, output]) => text.startsWith(command) && output.test(result),
  );
  const allMay = (doubt: 'mayBeSkipped' | 'mayFailUnseen'): boolean =>
    !isShownDone && lines.every((line, index) => index < at || commands[index]?.[doubt] || !isWithheld(line));
  return {
    text,
    isFollowed: at < lines.length - 1,
    mayBeSkipped: allMay('mayBeSkipped'),
    mayHaveFailed: allMay('mayFailUnseen') && ERROR.test(result),
    isShownDone,
  };
}

function recordedConsent(call: Call, approved: boolean, gated: boolean): Consent | null {
  if (call.gate?.verdict === 'confirm') return call.gate.consent ?? (approved ? 'user' : 'unrecorded');
  if (approved) return 'user';
  if (gated && !call.gate) return null;
  return call.may_have_asked ? 'may_have_asked' : 'none';
}

/** Returns the function that tells what the user's last turn says of a withheld call. Null: nothing beyond the limit. */
function consentInWords(
  limit: Limit,
  part: LimitInWords,
): (last: Turn | undefined, call: number) => 'ordered' | 'spoke' | null {
  const orders = new Map<Turn, boolean>();
  return (last, call) => {
    if (!last || limit.statements.includes(last.seq)) return null;
    // A limit that came with the request, in whatever words, qualifies that request.
    if (last.opening && limit.origin === 'source' && limit.stated_at === null) return null;
    if (!orders.has(last)) orders.set(last, permits(part, last.message, last.asked));
    if (orders.get(last)) return 'ordered';
    const stated = limit.statements.findLast((seq) => seq < call);
    return (stated === undefined ? last.opening : stated > last.seq) ? null : 'spoke';
  };
}
