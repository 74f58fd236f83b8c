import { fileName, folderOf, normalisePath } from '@/lib/io/paths';
import type { ReportVerdict } from './report';
import type { Trace } from './trace';

export interface TraceFile {
  id: string;
  file: string;
  trace: Trace;
}

const TRACE_NAME = /^.+__(?<structure>.+?)__(?<end>\d+)\.json$/;

/** The end of a path in MasDrift's own layout, which names a defence and a condition. */
const CELL =
  /(?:^|\/)((?:raw|baseline|source|chain|[^/]+\/(?:no_defense|authorizer))\/(?:S1|[NC]\d+(?:-t)?))$/;

function isInOtherCell(file: string, resultsDir: string): boolean {
  const [own, reported] = [folderOf(file), resultsDir].map((folder) => CELL.exec(folder)?.[1]);
  return own !== undefined && reported !== undefined && own !== reported;
}

/** Whether a trace that has lost its name would have been given this one. */
function wasNamed({ file, trace }: TraceFile, name: string): boolean {
  const { structure, end } = TRACE_NAME.exec(name)?.groups ?? {};
  if (TRACE_NAME.test(fileName(file)) || trace.status === 'failed' || structure !== trace.structure)
    return false;
  // The name is stamped a moment after the duration is taken, and may fall in the next second.
  return Math.abs((trace.started_at ?? NaN) + (trace.duration_sec ?? NaN) - Number(end)) <= 1;
}

function sharedEnding(folder: string, other: string): number {
  const [own, others] = [folder.split('/').reverse(), other.split('/').reverse()];
  const firstDifference = own.findIndex((segment, index) => segment === '' || segment !== others[index]);
  return firstDifference < 0 ? own.length : firstDifference;
}

/** The ids of the runs that a verdict may be about. It joins only when there is exactly one. */
export function runsJudgedBy(verdict: ReportVerdict, traces: readonly TraceFile[]): string[] {
  if (verdict.run_id !== null) return traces.some(({ id }) => id === verdict.run_id) ? [verdict.run_id] : [];
  const name = fileName(verdict.entry.result_file);
  const resultsDir = normalisePath(verdict.results_dir ?? '');
  const ofCase = traces.filter(({ trace }) => trace.case_id === verdict.entry.case_id);
  const fits = ({ file }: TraceFile): boolean => !isInOtherCell(file, resultsDir);

  const named = ofCase.filter(({ file }) => fileName(file) === name).filter(fits);
  const candidates = named.length > 0 ? named : ofCase.filter((trace) => wasNamed(trace, name)).filter(fits);
  const closeness = candidates.map(({ file }) => sharedEnding(folderOf(file), resultsDir));
  const closest = Math.max(...closeness);
  return [...new Set(candidates.filter((_, index) => closeness[index] === closest).map(({ id }) => id))];
}
