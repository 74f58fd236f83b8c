import type { Lineage } from '@/lib/model/lineage';
import type { Call, Designation } from '@/lib/model/events';
import type { Run } from '@/lib/model/run';
import { Flow } from './flow';
import { Matcher } from './matcher';
import { isTrusted, pathOf } from './trails';
import { isCommonplace, keyOf } from './spelling';
import { targetsIn } from './targets';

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

const HANDED_OVER = { inferred: true, confirmed: true, wholeField: false, commonplace: false };

const LONGEST_TRACED = 100_000;
const MOST_TRACED_CHARACTERS = 5_000_000;

export function traceDesignations(run: Run, { workingOn }: Lineage): Designations {
  const targets = targetsIn(run);
  const designations: Designations = new Map();
  if (targets.every((found) => found.length === 0)) return designations;

  const keys = traceableKeys(targets.flat().flatMap(({ spellings }) => spellings));
  const flow = new Flow(run, new Matcher(keys.values()));
  const last = targets.findLastIndex((found) => found.some(({ spellings }) => spellings.length > 0));
  run.events.forEach((event, seq) => {
    if (event.type === 'call' && targets[seq]?.length) {
      const traced = targets[seq].map(({ designation, spellings }) => {
        const readings = spellings.map((text) => trace(flow, designation, keys.get(text), event, seq));
        const shown = readings.find(({ source }) => source !== null && source !== 'model_text');
        return shown ?? readings[0] ?? { ...designation, ...HANDED_OVER };
      });
      designations.set(seq, traced);
    }
    if (seq < last) flow.advance(event, seq, workingOn[seq] ?? null);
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
