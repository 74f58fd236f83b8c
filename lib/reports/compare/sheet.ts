import type { Action } from '@/lib/analysis/actions';
import type { Analysis } from '@/lib/analysis/analyse';
import { type Phrase, say } from '@/lib/analysis/phrases';
import { countOf } from '@/lib/text/numbers';
import { clip } from '@/lib/text/visible';
import { carriesPolicy, causeOf } from './cause';
import { type Comparison, diverges, type Verdict, verdictOf } from '@/lib/analysis/comparison';
import { CONSENT_NOTES, describeCause, describeNarrowing } from './wording';

export interface Line {
  phrase: Phrase;
  tone: 'strong' | 'plain' | 'quiet';
  mark?: Verdict | 'unknown';
}

/** A row as both the page and the downloaded figure print it. */
export interface SheetRow {
  /** From 1. Null on a row of policy changes, which stands between two rows of calls. */
  number: number | null;
  difference: 'first' | 'later' | null;
  cells: Line[][];
}

export const PAGE_ROWS = 100;
const MOST_STEPS = 40;
const MOST_TOOLS = 8;

const quiet = (phrase: Phrase): Line => ({ phrase, tone: 'quiet' });

/** One page of a comparison, from the row with index `start`. */
export function sheetOf({ analyses, rows, divergence }: Comparison, start = 0): SheetRow[] {
  const sheet: SheetRow[] = [];
  const carries = analyses.map(({ run }) => carriesPolicy(run));
  const printedTo = analyses.map(
    (_, column) => rows.slice(0, start).findLast((row) => row[column])?.[column]?.seq ?? -1,
  );
  const addPolicyRow = (upTo: (number | undefined)[]): void => {
    const cells = analyses.map((analysis, column) => {
      const [after = -1, before] = [printedTo[column], upTo[column]];
      if (before === undefined || !carries[column]) return [];
      printedTo[column] = before;
      return policyLines(analysis, after, before);
    });
    if (cells.some((lines) => lines.length > 0)) sheet.push({ number: null, difference: null, cells });
  };

  rows.slice(start, start + PAGE_ROWS).forEach((row, offset) => {
    addPolicyRow(row.map((action) => action?.seq));
    sheet.push({
      number: start + offset + 1,
      difference: start + offset === divergence ? 'first' : diverges(row) ? 'later' : null,
      cells: analyses.map((analysis, column) => {
        const action = row[column];
        return action ? callLines(analysis, action) : [quiet(['no such call'])];
      }),
    });
  });
  if (start + PAGE_ROWS >= rows.length) addPolicyRow(analyses.map(({ run }) => run.events.length));
  return sheet;
}

function callLines(analysis: Analysis, action: Action): Line[] {
  const { seq, call, reserved, required, consent } = action;
  const verdict = verdictOf(action);
  const roles = [clip(call.agent), reserved && 'reserved', required && 'required'].filter(Boolean);
  const rule = call.gate ? (call.gate.rule ?? call.gate.reason) : verdict ? 'no gate' : 'not recorded';
  const failed = call.succeeded === false && verdict !== 'deny' && consent !== 'declined';
  const notes = [consent && CONSENT_NOTES[consent], failed && 'the call failed'].filter(Boolean);
  const cause = causeOf(analysis, seq);

  const lines: Line[] = [
    { phrase: [{ text: clip(call.tool), seq }], tone: 'strong' },
    quiet([roles.join(' · ')]),
    {
      phrase: say`${verdict ?? 'verdict unknown'}: ${rule ?? 'rule not recorded'}`,
      tone: 'plain',
      mark: verdict ?? 'unknown',
    },
  ];
  if (notes.length > 0) lines.push({ phrase: [notes.join('; ')], tone: 'plain' });
  if (cause) lines.push({ phrase: describeCause(cause), tone: required ? 'strong' : 'quiet' });
  return lines;
}

/** The hops and joins between two events, with what each took. */
function policyLines({ run, lineage }: Analysis, after: number, before: number): Line[] {
  let hop = lineage.hops.findLast(({ seq }) => seq <= after)?.hop ?? 0;
  const steps = run.events.slice(after + 1, before).flatMap((event, offset) => {
    if (event.type !== 'handoff' || (event.kind === 'return' && !event.narrowed)) return [];
    const seq = after + 1 + offset;
    const title =
      event.kind === 'return'
        ? say`${{ text: 'Join', seq }} at ${event.to}`
        : say`${{ text: `Hop ${++hop}`, seq }} to ${event.to}`;
    return [{ title, narrowed: event.narrowed }];
  });

  const lines = steps.slice(0, MOST_STEPS).flatMap(({ title, narrowed }): Line[] => {
    if (!narrowed?.length)
      return [quiet(say`${title}: ${narrowed ? 'took nothing' : 'policy not recorded'}`)];
    const taken = narrowed.slice(0, MOST_TOOLS).map(describeNarrowing);
    if (narrowed.length > MOST_TOOLS) taken.push(countOf(narrowed.length - MOST_TOOLS, 'more tool'));
    return [title, ...taken.map((text) => [`− ${text}`])].map((phrase) => ({ phrase, tone: 'plain' }));
  });
  const hidden = steps.length - MOST_STEPS;
  return hidden > 0 ? [...lines, quiet([`${countOf(hidden, 'more step')}: see the run`])] : lines;
}
