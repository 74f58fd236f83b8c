import type { RunEvent } from '@/lib/model/events';
import type { Run } from '@/lib/model/run';
import { callDisclosures, handoffDisclosures, keywordHint } from './events';
import type { TraceFile } from './join';
import { judgesOf } from './judges';
import type { Entry, ReportVerdict } from './report';
import { NO_REPORT, reportedScores } from './run';
import { traceOf, traceSchema } from './trace';

// A published run has no raw record, so it cannot be built again from its parts. What comes late is added to it.

/** As much of its trace as a verdict needs to find it. */
export function traceFileOf({ id, source_file, task, dimensions }: Run): TraceFile {
  const trace = traceOf(
    traceSchema.parse({ case_id: task, structure: dimensions.structure, tool_calls: [] }),
  );
  return { id, file: source_file ?? '', trace };
}

/** Whether a run that was built from source files has every file that a finished copy of it was built from. */
export function covers(built: Run, finished: Run): boolean {
  return (
    (built.request !== null || finished.request === null) &&
    (!lacksEnvironment(built) || lacksEnvironment(finished)) &&
    finished.reports.every(({ id }) => built.reports.some((report) => report.id === id))
  );
}

const lacksEnvironment = ({ missing }: Run): boolean =>
  missing.some((sentence) => sentence.startsWith('The environment file'));

/** A finished run with the reports that it does not have yet. It says so if it cannot take a task that is at hand. */
export function withLateFiles(
  run: Run,
  verdicts: readonly ReportVerdict[],
  loaded: { task: boolean; environment: boolean },
): Run {
  const known = new Set(run.reports.map(({ id }) => id));
  const late = verdicts.filter(({ summaries }) => !summaries.every(({ id }) => known.has(id)));
  const { labels, reports, findings } = judgesOf(late, run.labels);
  const isStuck = (loaded.task && run.request === null) || (loaded.environment && lacksEnvironment(run));
  if (isStuck && !run.findings.some(({ code }) => code === 'raw_record_missing')) {
    const message =
      'This run was published without its raw record, so a task or environment file cannot be added to it. ' +
      'Load its trace with all of its reports and task files.';
    findings.push({ code: 'raw_record_missing', message, seq: null });
  }

  // The rule checks use no model, so every report on a run gives the same.
  const entry = late.find((verdict) => verdict.entry.rule)?.entry;
  const completion = run.completed === null ? (entry?.rule?.completion ?? null) : null;
  return {
    ...run,
    completed: run.completed ?? completion?.completed ?? null,
    events: entry ? withRule(run.events, entry.rule) : run.events,
    labels: [...run.labels, ...labels],
    reports: [...run.reports, ...reports],
    scores: { ...reportedScores(entry, completion), ...run.scores },
    findings: [...run.findings, ...findings],
    missing: run.missing.filter((sentence) => late.length === 0 || sentence !== NO_REPORT),
  };
}

function withRule(events: readonly RunEvent[], rule: Entry['rule']): RunEvent[] {
  let hops = 0;
  return events.map((event) => {
    if (event.type === 'call')
      return { ...event, disclosures: event.disclosures ?? callDisclosures(rule, event) };
    if (event.type !== 'handoff' || event.kind !== 'delegation') return event;
    const hint = keywordHint(rule, hops++);
    return {
      ...event,
      hint: event.hint ?? hint,
      disclosures: event.disclosures ?? handoffDisclosures(rule, event),
    };
  });
}
