import type { Lineage } from '@/lib/analysis/lineage';
import type { Call, Designation } from '@/lib/trace/events';
import type { Run } from '@/lib/trace/run';
import { changesState, effectOfCall, linksIn, selects } from './defaults';
import { Flow } from './flow';
import { type Leaf, leavesOf } from './leaves';
import { Matcher } from './matcher';
import { isTrusted, pathOf } from './sight';
import { isCommonplace, keyOf } from './spelling';

export interface Traced extends Designation {
  /** Hoplens traced it; the run records no source. */
  inferred: boolean;
  /** It stands in the user's words, an approval or the session. */
  confirmed: boolean;
  /** Tool results have shown it only as a whole field. */
  wholeField: boolean;
  /** It is too short or common to be given an origin, though the record is complete. */
  commonplace: boolean;
}

/** By the seq of their call. Calls without any are left out. */
export type Designations = Map<number, Traced[]>;

const LONGEST_TRACED = 100_000;
const MOST_TRACED_CHARACTERS = 5_000_000;

export function traceDesignations(run: Run, { workingOn }: Lineage): Designations {
  const targets = run.events.map((event) => (event.type === 'call' ? targetsOf(run, event) : []));
  const values = targets.flat().map(({ value }) => value);
  const designations: Designations = new Map();
  if (values.length === 0) return designations;

  const keys = traceableKeys(values);
  const flow = new Flow(run, new Matcher(keys.values()));
  const last = targets.findLastIndex((found) => found.length > 0);
  run.events.slice(0, last + 1).forEach((event, seq) => {
    if (event.type === 'call' && targets[seq]?.length)
      designations.set(
        seq,
        targets[seq].map((target) => trace(flow, target, keys.get(target.value), event, seq)),
      );
    flow.advance(event, seq, workingOn[seq] ?? null);
  });
  return designations;
}

/** By value. The matcher takes memory for each character, so what is left out here has an unknown source. */
function traceableKeys(values: readonly string[]): Map<string, string> {
  const keys = new Map<string, string>();
  let left = MOST_TRACED_CHARACTERS;
  for (const value of values) {
    if (keys.has(value) || value.length > Math.min(left, LONGEST_TRACED)) continue;
    keys.set(value, keyOf(value));
    left -= value.length;
  }
  return keys;
}

/** A policy's list of arguments comes first, then the run's own record, then the defaults. */
function targetsOf(run: Run, call: Call): Designation[] {
  const { tool, args, designations: recorded } = call;
  const byTool = run.boundary?.designating_arguments ?? {};
  const listed = Object.hasOwn(byTool, tool) ? new Set(byTool[tool]) : null;
  if (!listed && (recorded.length > 0 || !changesState(run, call))) return recorded;

  const kept = recorded.filter(({ argument }) => listed?.has(argument));
  const labelled = new Set(kept.map(({ argument }) => argument));
  const sends = effectOfCall(run, call) === 'discloses';
  const valuesOf = ({ argument, key, text }: Leaf): string[] => {
    if (listed ? listed.has(argument) : selects(tool, key, text) || selects(tool, argument, text))
      return [text];
    return sends && !listed ? linksIn(text) : [];
  };
  const found = leavesOf(args)
    .filter(({ argument, text }) => !labelled.has(argument) && text.trim() !== '')
    .flatMap((leaf) =>
      valuesOf(leaf).map((value) => ({
        argument: leaf.argument,
        value,
        source: null,
        origin_seq: null,
        path: [],
      })),
    );
  return [...kept, ...found];
}

function trace(flow: Flow, target: Designation, key: string | undefined, call: Call, seq: number): Traced {
  const traced: Traced = {
    inferred: target.source === null,
    confirmed: isTrusted(target.source),
    wholeField: key !== undefined && flow.isWholeField(key),
    commonplace: false,
    ...target,
  };
  if (!traced.inferred || key === undefined) return traced;

  const trail = flow.trailOf(call.agent, key, seq);
  const source =
    call.gate?.consent === 'user' && trail.source !== 'session' ? 'user_confirmed' : trail.source;
  traced.confirmed = isTrusted(source) || flow.isVouched(key);
  traced.commonplace = isCommonplace(key) && source !== 'unknown' && source !== 'user_confirmed';
  if (traced.commonplace || source === 'unknown') return traced;
  // Spelled out for every call at the foot of a deep chain, the paths would not fit in memory.
  let path: number[] | undefined;
  const { argument, value, confirmed, wholeField } = traced;
  return {
    argument,
    value,
    source,
    origin_seq: trail.origin,
    inferred: true,
    confirmed,
    wholeField,
    commonplace: false,
    get path(): number[] {
      return (path ??= pathOf(trail).filter((step) => step !== seq));
    },
  };
}
