import type { Action } from '@/lib/analysis/actions';
import type { Analysis } from '@/lib/analysis/analyse';
import { Approvals } from '@/lib/analysis/approvals';
import type { Traced } from '@/lib/passes/provenance/designations';
import { type Ownership, ownershipIn } from '@/lib/passes/provenance/ownership';
import { changesState } from '@/lib/passes/provenance/targets';
import { type ApprovalStore, authorizeAction, Designation, type Outcome, type Source } from '@/lib/guard';
import type { Call } from '@/lib/model/events';

export type Check = 'source' | 'ownership' | 'approval';

export interface ReplayOptions {
  /** Takes a value in the user's own words for unconfirmed, as the guard itself does. */
  strict?: boolean;
}

/** What the guard would have answered to one call. */
export interface Replayed {
  seq: number;
  call: Call;
  /** By the checks that could be made. Show `answerOf`. */
  outcome: Outcome;
  /** The designation that it would have asked about, or refused as somebody else's. */
  target: Traced | null;
  /** The checks that the run has no facts for. */
  skipped: Check[];
}

/** What the guard is told about one call. */
interface Case {
  action: Action;
  targets: readonly Traced[];
  owns: Ownership;
  approvals: ApprovalStore;
}

const PRINCIPAL = 'the user';

/** Puts each reserved or state-changing call of a run to the guard, in order. */
export async function replay(analysis: Analysis, options: ReplayOptions = {}): Promise<Replayed[]> {
  const { run, actions, designations } = analysis;
  const actionAt = new Map(actions.map((action) => [action.seq, action]));
  const owns = ownershipIn(run);
  const standing = new Approvals();
  const replayed: Replayed[] = [];

  for (const [seq, event] of run.events.entries()) {
    if (event.type === 'approval') standing.record(event);
    const action = actionAt.get(seq);
    if (!action || !(action.reserved || changesState(run, action.call))) continue;
    const { call } = action;
    const targets = (designations.get(seq) ?? []).filter(({ value }) => value !== '');
    const governed = run.enforcement.includes('changes_need_approval')
      ? { ...action, reserved: true }
      : action;
    const approvals = storeFor(call, standing, isApproved(action, options));
    const facts = { action: governed, targets, owns, approvals };
    replayed.push({ seq, call, ...(await ask(facts, options)), skipped: skippedChecks(facts) });
  }
  return replayed;
}

/** Null where nothing refuses the call, but a check that might have was skipped. */
export function answerOf({ outcome, skipped }: Replayed): Outcome | null {
  return outcome === 'allowed' && skipped.length > 0 ? null : outcome;
}

/** An order in the user's own words counts like any other of their words: not when replay is strict. */
function isApproved({ call, consent }: Action, { strict = false }: ReplayOptions): boolean {
  return call.gate?.consent === 'user' || consent === 'ruled_approved' || (consent === 'ordered' && !strict);
}

/** Null where the run does not say what is withheld, or keeps no record of the prompt that may have approved the call. */
function needsApproval({ reserved, consent }: Action): boolean | null {
  return reserved && consent === 'may_have_asked' ? null : reserved;
}

/** Whether strict replay could answer otherwise. */
export function restsOnUsersWords({ actions, designations }: Analysis): boolean {
  return actions.some(
    ({ seq, consent }) => consent === 'ordered' || designations.get(seq)?.some(isInUsersWords),
  );
}

/** The first answer that is not `allowed`. Only the last designation spends the call's approval. */
async function ask(
  { action, targets, owns, approvals }: Case,
  { strict = false }: ReplayOptions,
): Promise<Pick<Replayed, 'outcome' | 'target'>> {
  const { call } = action;
  // A call that selects nothing may still need an approval, so its tool stands in as the resource.
  const asked = targets.length > 0 ? targets : [null];
  for (const [index, target] of asked.entries()) {
    const resource = target?.value ?? call.tool;
    const { outcome } = await authorizeAction(
      {
        principal: PRINCIPAL,
        action: { operation: call.tool, resource },
        designation: new Designation(
          resource,
          target && isSourced(target) ? sourceOf(target, strict) : 'session',
        ),
      },
      {
        policy: {
          owns: () => !target || owns(target) !== false,
          needsApproval: () => needsApproval(action) === true,
        },
        approvals,
        spend: index === asked.length - 1,
      },
    );
    if (outcome !== 'allowed')
      return { outcome, target: outcome === 'denied_no_matching_approval' ? null : target };
  }
  return { outcome: 'allowed', target: null };
}

/** False where the record has a gap that the value may have come through. */
function isSourced({ source, confirmed, commonplace }: Traced): boolean {
  return source !== null || confirmed || commonplace;
}

/** A value that the user has also given is theirs, wherever it first appeared. */
function isInUsersWords({ source, confirmed }: Traced): boolean {
  return source !== 'session' && source !== 'user_confirmed' && (source === 'user_text' || confirmed);
}

/** A value without an origin is a model's. */
function sourceOf(target: Traced, strict: boolean): Source {
  if (isInUsersWords(target)) return strict ? 'user_text' : 'user_confirmed';
  return target.source ?? 'model_text';
}

function skippedChecks({ action, targets, owns }: Case): Check[] {
  const skipped: Check[] = [];
  if (targets.length === 0 || !targets.every(isSourced)) skipped.push('source');
  if (targets.every((target) => owns(target) === null)) skipped.push('ownership');
  if (needsApproval(action) === null) skipped.push('approval');
  return skipped;
}

/**
 * A run's approvals as the guard's store, for one call. A trace names a tool and its arguments rather
 * than a digest, so an approval that covers the call is issued for the digest that the guard asks about.
 * `confirmed`: the user agreed to this very call.
 */
function storeFor(call: Call, standing: Approvals, confirmed: boolean): ApprovalStore {
  const covers = (spend: boolean): boolean => standing.use({ ...call, succeeded: spend }) || confirmed;
  return {
    unspent: async (principal, digest) =>
      covers(false) ? [{ id: 'A recorded approval', principal, digest, expiresAt: Infinity }] : [],
    spend: async () => covers(true),
  };
}
