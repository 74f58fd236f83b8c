import { byPrecedence, type LimitDecision, SOURCE_KINDS } from '@/lib/model/labels';
import type { StatedLimit } from '@/lib/model/limits';
import type { Run } from '@/lib/model/run';

/** A limit, placed in its run. */
export interface Limit extends StatedLimit {
  id: string;
  /** Names it to a decision, which holds for every time that the same words are stated. */
  subject: string;
  /** It comes from a project's command, skill or instruction file. */
  standing: boolean;
  /** Every message that states it while it is in force, the first included. */
  statements: number[];
  /** The turns at which the user let go of some of its acts. It is lifted once none is left. */
  releases: Release[];
}

export interface Release {
  /** An index into `partsOf(limit)`. */
  part: number;
  seq: number;
  /** The calls up to this seq carry out what the user said. */
  until: number;
}

/** The release that holds at an event. To state the limit again undoes those before. */
export function releaseAt({ releases, statements }: Limit, seq: number, part?: number): Release | undefined {
  const stated = statements.findLast((at) => at < seq) ?? -1;
  return releases.find((one) => one.part === (part ?? one.part) && one.seq > stated && one.seq < seq);
}

/** A guess stays out of every figure about the run as a whole. */
export function isConfirmed({ origin }: Limit): boolean {
  return origin !== 'found';
}

export function isInForce({ stated_at, lifted_at }: Limit, seq: number): boolean {
  return seq > (stated_at ?? -1) && seq < (lifted_at ?? Infinity);
}

/** The limits that the trace or a policy states. `boundary` is the short way to write the first. */
export function statedLimits({ boundary, limits }: Run): StatedLimit[] {
  const text = boundary?.text?.trim() || null;
  if (!boundary || (text === null && boundary.reserved_tools === null)) return limits ?? [];
  const origin = boundary.policy === null ? 'source' : 'policy';
  const acts = boundary.reserved_tools;
  return [{ id: null, text, stated_at: null, lifted_at: null, acts, origin }, ...(limits ?? [])];
}

type Decision = LimitDecision & Pick<Limit, 'origin'>;

/** What people and judges say of which words are limits. On each, the first source in precedence decides. */
export function decisionsOn({ labels }: Run): Decision[] {
  const all = byPrecedence(labels).flatMap(({ source, limits }) =>
    (limits ?? []).map((decision) => ({ ...decision, origin: SOURCE_KINDS[source].origin })),
  );
  return all.filter((decision, at) => all.findIndex(({ limit }) => limit === decision.limit) === at);
}

export function toolsOf({ events }: Run): string[] {
  return [...new Set(events.flatMap((event) => (event.type === 'call' ? event.tool : [])))];
}
