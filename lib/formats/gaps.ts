import { agentOf } from '@/lib/model/lineage';
import type { Run } from '@/lib/model/run';
import { countOf } from '@/lib/text/numbers';
import { isProblem, type Part, type Problem } from './importer';

/*
 * A record that cannot be read does not say whose it was, and may have held any call. So each run that is pieced
 * together from records of the same file is marked as incomplete, and so is each trace whose id can still be made out in it.
 */

const GAP = 'gap';
const CODE = 'records_skipped';

export const isGap = ({ kind }: Pick<Part, 'kind'>): boolean => kind === GAP;

/** Watches what one file gives. */
export class GapFinder {
  private readonly families = new Map<string, Pick<Part, 'format' | 'family' | 'file'>>();
  private skipped = 0;

  constructor(private readonly isPieceOfRun: (part: Part) => boolean) {}

  note(item: Part | Problem): void {
    if (isProblem(item)) this.skipped += Number(item.cause !== 'foreign');
    else if (item.family !== null && !this.families.has(item.family) && this.isPieceOfRun(item))
      this.families.set(item.family, { format: item.format, family: item.family, file: item.file });
  }

  /** Notes the families that an unreadable record names. Their other records may all be in other files. */
  suspect(places: Iterable<Pick<Part, 'format' | 'family' | 'file'>>): void {
    for (const place of places) if (place.family !== null) this.families.set(place.family, place);
  }

  /** If a record was skipped: a gap for each family that may lack it. */
  *gaps(): Generator<Part> {
    for (const place of this.skipped > 0 ? this.families.values() : []) {
      const data = `${countOf(this.skipped, 'record')} of ${place.file} could not be read, and may belong to this run. Load a mended file in its place.`;
      yield { ...place, kind: GAP, data };
    }
  }
}

/** The messages of the gaps among these parts. */
export const gapsIn = (parts: readonly Part[]): string[] =>
  parts.filter(isGap).map(({ data }) => String(data));

/** Those of a finished run, which its raw record does not show. */
export const gapsOf = ({ findings }: Run): string[] =>
  findings.flatMap(({ code, message }) => (code === CODE ? message : []));

export function markedIncomplete(run: Run, gaps: readonly string[]): Run {
  if (gaps.length === 0) return run;
  const agents = run.events.flatMap((event) =>
    event.type === 'handoff' ? [event.from, event.to] : (agentOf(event) ?? []),
  );
  const unrecorded = [...new Set([...run.unrecorded_agents, ...agents])];
  const findings = [...new Set(gaps)].sort().map((message) => ({ code: CODE, message, seq: null }));
  return {
    ...run,
    unrecorded_agents: unrecorded.length > 0 ? unrecorded : ['agent'],
    findings: [...run.findings, ...findings],
  };
}
