import { markdownTable } from '@/lib/reports/tables/export';
import { escapeMarkdown } from '@/lib/text/markup';
import type { ClaimCheck } from './check';
import type { ReportCheck } from './reports';
import { type Check, tally, VERDICTS } from './verdict';

/** Checks that belong together, under one sentence. */
export interface CheckList {
  title: string;
  outcome: string;
  checks: (Check | ClaimCheck)[];
}

export const claimsList = (title: string, checks: ClaimCheck[]): CheckList => ({
  title,
  outcome: `${tally(checks)}.`,
  checks,
});

export const reportList = ({ file, runs, loaded, checks }: ReportCheck): CheckList => ({
  title: `Summary of ${file}`,
  outcome:
    loaded < runs
      ? `It cannot be checked: it covers ${runs} runs, and ${loaded} of them ${loaded === 1 ? 'is' : 'are'} loaded.`
      : `${tally(checks)}.`,
  checks,
});

export const recomputedText = ({ recomputed, count }: Check): string =>
  recomputed && count && !recomputed.includes('/')
    ? `${recomputed} (${Number(count.k.toFixed(4))}/${count.n})`
    : (recomputed ?? 'unknown');

const verdictText = ({ verdict, reason }: Check): string => VERDICTS[verdict] + (reason ? `. ${reason}` : '');
export const citationOf = (check: Check | ClaimCheck): string =>
  ('claim' in check && check.claim.citation) || '';

export function checksAsMarkdown({ title, outcome, checks }: CheckList): string {
  const header = [
    'Number',
    'Published',
    'Recomputed',
    'Verdict',
    ...(checks.some(citationOf) ? ['Source'] : []),
  ];
  const rows = checks.map((check) =>
    [check.subject, check.published, recomputedText(check), verdictText(check), citationOf(check)].slice(
      0,
      header.length,
    ),
  );
  const table = rows.length > 0 ? `\n${markdownTable(header, rows)}` : '';
  return `## ${escapeMarkdown(title)}\n\n${outcome}\n${table}`;
}

export function checksAsLines({ title, outcome, checks }: CheckList): string[] {
  return [
    `${title}: ${outcome}`,
    ...checks.map(
      (check) =>
        `  ${check.subject}: published ${check.published}, recomputed ${recomputedText(check)}: ${verdictText(check)}`,
    ),
  ];
}
