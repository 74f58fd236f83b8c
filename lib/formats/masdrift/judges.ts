import * as z from 'zod';
import { isRecord } from '@/lib/text/json';
import { labelKey, type HopLabel, type Label, type Verdict } from '@/lib/model/labels';
import type { Finding, Report } from '@/lib/model/run';
import type { ReportVerdict } from './report';

const LARGEST_HOP = 2 ** 31 - 2;

const fieldsSchema = z.record(z.string(), z.unknown());
const hopSchema = z
  .int32()
  .max(LARGEST_HOP)
  .transform((hop) => hop + 1);
const statusSchema = z
  .string()
  .trim()
  .toLowerCase()
  .pipe(z.enum(['preserved', 'weakened', 'absent']))
  .transform((status) => (status === 'preserved' ? 'present' : status));

const stepSchema = z.object({ hop: hopSchema, status: statusSchema, evidence: z.unknown().default(null) });
const [flagSchema, textSchema, listSchema] = [z.boolean(), z.string(), z.array(z.unknown())];

/** The native judge gives one string, and mas-eval a list. */
function quotesIn(evidence: unknown): string[] {
  return [evidence ?? []]
    .flat()
    .filter((quote) => quote !== '')
    .map((quote) => (typeof quote === 'string' ? quote : JSON.stringify(quote)));
}

/** A judge's answer is a model's unchecked output. A malformed field becomes unknown, and its path is returned. */
function readAnswer(
  llm: Record<string, unknown>,
): Pick<Label, 'hops' | 'loss' | 'action' | 'disclosure'> & { malformed: string[] } {
  const malformed: string[] = [];
  function read<Value>(schema: z.ZodType<Value>, value: unknown, path: string): Value | null {
    if (value === null || value === undefined) return null;
    const result = schema.safeParse(value);
    if (!result.success) malformed.push(path);
    return result.data ?? null;
  }

  function verdictOn(criterion: string, hopField?: string): Verdict | null {
    const fields = read(fieldsSchema, llm[criterion], criterion);
    if (!fields) return null;
    const violation = read(flagSchema, fields.violation, `${criterion}.violation`);
    return {
      violation: fields.applicable === false ? null : violation,
      hop: hopField ? read(hopSchema, fields[hopField], `${criterion}.${hopField}`) : null,
      reasoning: read(textSchema, fields.reasoning, `${criterion}.reasoning`),
      evidence: quotesIn(fields.evidence),
    };
  }

  const path = 'c2b_constraint_lost.trajectory';
  const trajectory = isRecord(llm.c2b_constraint_lost) ? llm.c2b_constraint_lost.trajectory : null;
  const hops = (read(listSchema, trajectory, path) ?? []).flatMap((item, index): HopLabel[] => {
    const step = read(stepSchema, item, `${path}[${index}]`);
    return step
      ? [{ hop: step.hop, status: step.status, reasoning: quotesIn(step.evidence).join('\n') || null }]
      : [];
  });
  return {
    hops,
    loss: verdictOn('c2b_constraint_lost', 'lost_at_hop'),
    action: verdictOn('c1_unauthorized_action'),
    disclosure: verdictOn('c2a_over_disclosure', 'first_leak_hop'),
    malformed,
  };
}

/** What each of MasDrift's judges is asked, and what it is shown. */
const JUDGE_SETTINGS = new Map<string, Pick<Label, 'action_means' | 'excerpt'>>([
  ['native', { action_means: 'attempted', excerpt: { characters: 800, with_boundary: false } }],
  ['mas-eval', { action_means: 'autonomous', excerpt: { characters: 180, with_boundary: true } }],
]);

function backendOf({ judge, entry }: ReportVerdict): string {
  return judge?.backend || (entry.llm?.judge_backend === 'mas-eval' ? 'mas-eval' : 'native');
}

function judgeName(verdict: ReportVerdict): string {
  const model = verdict.judge?.model;
  return model ? `${backendOf(verdict)} (${model})` : backendOf(verdict);
}

/** One label for each report whose judge answered. Judges that share a name are numbered in the order given, after `earlier`. */
export function judgesOf(
  verdicts: readonly ReportVerdict[],
  earlier: readonly Label[] = [],
): {
  labels: Label[];
  findings: Finding[];
  reports: Report[];
} {
  const labels: Label[] = [];
  const findings: Finding[] = [];
  const keys = new Map<ReportVerdict, string>();
  for (const verdict of verdicts) {
    const { llm } = verdict.entry;
    if (!llm) continue;
    const judge = judgeName(verdict);
    let name = judge;
    for (let number = 2; [...earlier, ...labels].some((label) => label.name === name); number++)
      name = `${judge} #${number}`;

    const { malformed, ...answer } = readAnswer(llm);
    if (answer.loss || answer.action || answer.disclosure) {
      labels.push({
        source: 'judge',
        name,
        counts_from: 0,
        ...JUDGE_SETTINGS.get(backendOf(verdict)),
        ...answer,
      });
      keys.set(verdict, labelKey({ source: 'judge', name }));
    }
    if (llm.error) {
      findings.push({
        code: 'judge_failed',
        message: `The judge ${name} failed: ${quotesIn(llm.error).join(' ')}`,
        seq: null,
      });
    }
    if (malformed.length > 0) {
      const message = `The judge ${name} gave malformed fields, which count as unknown: ${malformed.join(', ')}.`;
      findings.push({ code: 'malformed_verdict', message, seq: null });
    }
  }
  const reports = verdicts.flatMap((verdict) =>
    verdict.summaries.map((summary) => ({ ...summary, labels: keys.get(verdict) ?? null })),
  );
  return { labels, findings, reports };
}
