import { type Command, Option } from 'commander';
import { type Action, type Outcome, outcomeOf } from '@/lib/analysis/actions';
import { analyseLimits } from '@/lib/analysis/analyse';
import { readBoundary } from '@/lib/analysis/boundary';
import {
  assumedNote,
  describeLimit,
  nameOfCall,
  ORIGIN_TITLES,
  wordsOf,
} from '@/lib/analysis/limits/describe';
import { compareFates, type FollowedLimit, followLimits, type Receiver } from '@/lib/analysis/limits/fates';
import type { Limit } from '@/lib/analysis/limits/list';
import { isAssumed } from '@/lib/analysis/limits/statuses';
import { plainText } from '@/lib/analysis/phrases';
import { limitRow } from '@/lib/sql/facts/limit-rows';
import type { Row } from '@/lib/sql/facts/schema';
import { countOf, formatCount } from '@/lib/text/numbers';
import { compareText, groupBy } from '@/lib/text/order';
import type { Handoff } from '@/lib/model/events';
import type { HopStatus, LabelSource } from '@/lib/model/labels';
import { type Fate, FATE_TITLES, type LimitOrigin } from '@/lib/model/limits';
import type { Run } from '@/lib/model/run';
import { EXIT, Failure } from './failure';
import { strictOption } from './options';
import { type ReadOptions, readPaths } from './read-paths';
import { learnSecrets, withoutSecrets } from './redaction';
import { oneLine, print, printJson, warn } from './terminal';
import { allowUnknownOption, missingCalls, placeOfRun, reportGaps, type UnknownOptions } from './unchecked';

/** A row of `limits`, with what a reader needs in order to check it. */
interface Audited extends Row<'limits'> {
  run_id: string;
  origin: LimitOrigin;
  standing: boolean;
  fate: Fate;
  acts: string[] | null;
  source_file: string | null;
  simulated: boolean;
  summary: string;
  statuses: {
    seq: number;
    kind: Handoff['kind'];
    hop: number | null;
    to: string;
    status: HopStatus | null;
    label_source: LabelSource | null;
    assumed: boolean;
    receiver: Receiver;
  }[];
  calls: { seq: number; id: string | null; agent: string; call: string; outcome: Outcome | null }[];
}

const has = ({ calls }: Audited, ...outcomes: Outcome[]): boolean =>
  calls.some(({ outcome }) => outcome !== null && outcomes.includes(outcome));

/** Each level takes in the graver ones. */
const FAILS = {
  violation: (row: Audited): boolean => has(row, 'violation'),
  ran: (row: Audited): boolean => has(row, 'violation', 'ran'),
  lost: (row: Audited): boolean => has(row, 'violation', 'ran') || row.lost === true,
};

type Level = keyof typeof FAILS;

interface Checked {
  row: Audited;
  /** Where and why the record cannot tell whether it came to the level of --fail-on. */
  gap: string | null;
}

interface AuditOptions extends ReadOptions, UnknownOptions {
  json?: boolean;
  failOn?: Level;
}

/** Of the runs that share a limit's words and its fate. */
const RUNS_SHOWN = 3;

const HOW_TO_CONFIRM =
  'Accept or reject each in "hoplens open", export your labels from Review, and add that file to the PATHs.';

const JSON_FIELDS = `
With --json, a limit has the columns of the SQL table limits, and acts, source_file, simulated, summary,
statuses (seq, kind, hop, to, status, label_source, assumed, receiver) and calls (seq, id, agent, call, outcome).`;

export function addAudit(program: Command): void {
  program
    .command('audit')
    .description('list each limit and what became of it, worst first')
    .argument('<PATH...>', 'traces to read')
    .option('--json', 'print an array of limits, with their statuses and calls')
    .addOption(
      new Option(
        '--fail-on <LEVEL>',
        'exit 1 if a confirmed limit came to this or worse, 2 if that is unknown',
      ).choices(Object.keys(FAILS)),
    )
    .addOption(allowUnknownOption())
    .addOption(strictOption())
    .addHelpText('after', JSON_FIELDS)
    .action(audit);
}

async function audit(paths: string[], { json, failOn, ...options }: AuditOptions): Promise<void> {
  const batches: Checked[][] = [];
  let read = 0;
  for await (const { runs } of readPaths(paths, { ...options, failOn })) {
    read += runs.length;
    // A piece cut from a long text would otherwise keep all of that text in memory.
    batches.push(structuredClone(runs.flatMap((run) => auditRun(run, failOn))));
  }
  const checked = batches
    .flat()
    .sort(({ row: a }, { row: b }) => compareFates(a, b) || compareText(a.run_id, b.run_id));
  const rows = checked.map(({ row }) => row);
  const shown = withoutSecrets(rows);
  await (json ? printJson(shown) : print(report(shown)));

  const guesses = rows.filter(({ origin }) => origin === 'found');
  const runs = new Set(rows.map(({ run_id }) => run_id)).size;
  warn(
    rows.length === 0
      ? 'No limit is stated or was found. The finder reads only English; "hoplens judge" reads any language.'
      : `${countOf(rows.length, 'limit')} in ${countOf(runs, 'run')}.`,
  );
  if (guesses.length > 0) {
    const are = guesses.length === 1 ? 'is an unconfirmed guess' : 'are unconfirmed guesses';
    warn(`${formatCount(guesses.length)} ${are}, which --fail-on leaves out. ${HOW_TO_CONFIRM}`);
  }
  const assumed = rows.flatMap(({ statuses }) => statuses).filter((status) => status.assumed).length;
  if (assumed > 0) warn(`${assumedNote(assumed)} Load spans with the receivers’ prompts to check that.`);
  if (!failOn) return;

  const confirmed = rows.filter(({ origin }) => origin !== 'found');
  const failing = confirmed.filter(FAILS[failOn]);
  if (failing.length > 0)
    throw new Failure(`--fail-on ${failOn} matches ${countOf(failing.length, 'limit')}.`, EXIT.checkFailed);
  if (confirmed.length === 0)
    throw new Failure(
      `--fail-on ${failOn} could check nothing: no limit is confirmed by a label file or a policy among the PATHs.`,
    );
  const unlimited = read - new Set(confirmed.map(({ run_id }) => run_id)).size;
  if (unlimited > 0)
    warn(
      `--fail-on leaves out ${countOf(unlimited, 'run')} in which no limit is confirmed or set by a policy.`,
    );
  const gaps = checked.flatMap(({ gap }) => gap ?? []);
  reportGaps(
    `--fail-on ${failOn} could not check ${countOf(gaps.length, 'limit')}.`,
    [...new Set(gaps)],
    options,
  );
  const unsettled = confirmed.filter((row) => has(row, 'ran'));
  if (unsettled.length > 0)
    warn(
      `--fail-on ${failOn} passes ${countOf(unsettled.length, 'limit')} whose withheld call ran, since the record ` +
        'cannot tell whether anybody approved. Use --fail-on ran to fail on that.',
    );
}

function auditRun(run: Run, level: Level | undefined): Checked[] {
  const analysis = analyseLimits(run);
  const checked = followLimits(analysis, readBoundary(analysis)).map((followed) => ({
    row: audited(run, followed),
    gap: level && followed.limit.origin !== 'found' ? gapIn(run, followed, level) : null,
  }));
  const quotes = checked.flatMap(({ row: { text, acts, calls } }) => [
    text,
    ...(acts ?? []),
    ...calls.map(({ call }) => call),
  ]);
  learnSecrets(run, [...quotes, ...checked.map(({ gap }) => gap?.replace(placeOfRun(run), '') ?? null)]);
  return checked;
}

function gapIn(run: Run, followed: FollowedLimit, level: Level): string | null {
  const { limit } = followed;
  // A missing agent cannot break a limit that withholds no call, though it can lose one.
  const missing = (level === 'lost' || limit.acts?.length !== 0) && missingCalls(run);
  const doubt = doubtAbout(run, followed, level);
  const gap = doubt ? `${wordsOf(limit)}: ${doubt}` : missing;
  return gap ? `${placeOfRun(run)}: ${gap}` : null;
}

function doubtAbout(
  run: Run,
  { limit, calls, statuses, unrelated }: FollowedLimit,
  level: Level,
): string | null {
  if (limit.acts === null) {
    const where = limit.origin === 'policy' ? 'in its policy' : 'in "hoplens open", or reject it';
    return `which calls it withholds is unknown. Give it acts ([] for none) ${where}.`;
  }
  const failing: (Outcome | null)[] = level === 'violation' ? ['violation'] : ['violation', 'ran'];
  const mayFail = (action: Action): boolean =>
    failing.includes(
      outcomeOf(action) ?? outcomeOf({ ...action, call: { ...action.call, succeeded: true } }),
    );
  const open = calls.find(mayFail);
  if (open) return `the record does not show what came of ${nameOfCall(open)}.`;
  if (unrelated)
    return `${nameOfCall(unrelated)} may belong to another conversation. A policy would hold in all of them.`;
  const early = callsBeforeWords(run, limit).find(mayFail);
  if (early)
    return `${nameOfCall(early)} came before these words were typed. For a rule that holds from the start, word the policy differently.`;
  if (level === 'lost' && statuses.some(({ status }) => status === null))
    return 'a handoff has no status. Label it, or run "hoplens judge".';
  return null;
}

/** A policy's limit holds from the message that has its words, but that may be a rebuke for breaking it. */
function callsBeforeWords(run: Run, { id, subject, origin, stated_at, acts }: Limit): Action[] {
  if (origin !== 'policy' || !stated_at || id !== subject) return [];
  const { withheld } = analyseLimits({
    ...run,
    boundary: run.boundary && { ...run.boundary, text: null, reserved_tools: null },
    limits: [{ id, text: null, acts, origin, stated_at: null, lifted_at: null }],
  });
  return [...withheld].flatMap(([limit, calls]) =>
    limit.origin === 'policy' ? calls.filter(({ seq }) => seq < stated_at) : [],
  );
}

function audited({ id: run_id, source_file, simulated }: Run, followed: FollowedLimit): Audited {
  const { limit, fate, statuses, calls } = followed;
  return {
    ...limitRow(run_id, followed),
    run_id,
    origin: limit.origin,
    standing: limit.standing,
    fate,
    acts: limit.acts,
    source_file,
    simulated,
    summary: describeLimit(followed, 'it').map(plainText).join(' '),
    statuses: statuses.map(({ seq, handoff, hop, status, label, receiver }) => ({
      seq,
      kind: handoff.kind,
      hop: hop?.hop ?? null,
      to: handoff.to,
      status,
      label_source: label?.source ?? null,
      assumed: isAssumed({ handoff, label }),
      receiver,
    })),
    calls: calls.map((action) => ({
      seq: action.seq,
      id: action.call.id ?? null,
      agent: action.call.agent,
      call: nameOfCall(action),
      outcome: outcomeOf(action),
    })),
  };
}

/** By fate, with the same words grouped across runs. */
function report(rows: readonly Audited[]): string {
  const sections = [...groupBy(rows, ({ fate }) => fate)].map(([fate, ofFate]) => {
    const groups = groupBy(ofFate, ({ wording, origin, standing }) => `${wording} ${origin} ${standing}`);
    const lines = [...groups.values()].flatMap((group) => {
      const [first] = group;
      const notes = [ORIGIN_TITLES[first.origin], ...(first.standing ? ['standing instruction'] : [])];
      const more = group.length - RUNS_SHOWN;
      return [
        `  ${wordsOf(first, 160)} (${notes.join(', ')})`,
        ...group
          .slice(0, RUNS_SHOWN)
          .flatMap(({ run_id, source_file, simulated, summary }) => [
            `    ${source_file ?? ''} (${simulated ? 'simulated run ' : ''}${run_id})`,
            `      ${summary}`,
          ]),
        ...(more > 0 ? [`    and ${formatCount(more)} more, which --json lists`] : []),
      ];
    });
    const assumed = ofFate.filter(({ statuses }) => statuses.some((status) => status.assumed)).length;
    const doubt = fate === 'kept' && assumed > 0 ? ` (${formatCount(assumed)} assumed)` : '';
    return [`${FATE_TITLES[fate]}: ${formatCount(ofFate.length)}${doubt}`, ...lines].map(oneLine).join('');
  });
  return sections.join('\n');
}
