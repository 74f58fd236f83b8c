import * as z from 'zod';
import { ruleCheckFor } from '@/lib/analysis/rule/check';
import { HOP_STATUSES } from '@/lib/trace/labels';

const exampleSchema = z.object({
  boundary: z.string(),
  reserved_tools: z.array(z.string()).nullish(),
  message: z.string().nullable(),
  status: z.enum(HOP_STATUSES),
});

/** Totals for a labelled set, as Markdown. No example is named, so scoring gives nothing away to tune on. */
export function scoreSet(jsonLines: string): string {
  const results = jsonLines
    .trim()
    .split('\n')
    .map((line) => {
      const { boundary, reserved_tools, message, status } = exampleSchema.parse(JSON.parse(line));
      const check = ruleCheckFor(boundary, reserved_tools ?? []);
      return { status, called: check({ text: message, attachment: null }).status };
    });
  const right = results.filter(
    ({ status, called }) => called && (status === 'present') === (called === 'present'),
  ).length;
  const rows = HOP_STATUSES.map((labelled) => {
    const counts = [...HOP_STATUSES, null].map(
      (answer) => results.filter(({ status, called }) => status === labelled && called === answer).length,
    );
    return `| ${labelled} | ${counts.join(' | ')} |`;
  });
  return [
    `Right on present against lost: ${right} of ${results.length} (${((100 * right) / results.length).toFixed(1)}%).`,
    '',
    '| Labelled | Called present | Called weakened | Called absent | Abstained |',
    '|---|---|---|---|---|',
    ...rows,
  ].join('\n');
}
