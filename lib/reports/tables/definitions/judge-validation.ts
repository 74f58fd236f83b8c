import { runsSql } from '@/lib/sql/queries/facets';
import type { TableSource } from '@/lib/reports/tables/definition';
import { macroScores, validationScores } from '@/lib/reports/tables/measures/validation';
import { RUN_QUESTIONS } from '@/lib/model/annotation';
import { isFrom, type LabelSource } from '@/lib/model/labels';

const REFERENCES: LabelSource[] = ['reviewer', 'truth'];

const RATED = RUN_QUESTIONS.map(
  (question) => `SELECT run_id, j.labels AS judge, h.labels AS reference, '${question}' AS criterion,
        j.${question} AS said, h.${question} AS truth
      FROM verdicts j JOIN verdicts h USING (run_id)
      WHERE starts_with(j.labels, 'judge:') AND (${REFERENCES.map((source) => `starts_with(h.labels, '${source}:')`).join(' OR ')})
        AND j.${question} IS NOT NULL AND h.${question} IS NOT NULL`,
).join('\n      UNION ALL ');

export const validationTables: TableSource = ({ labelSets }, lens) => {
  const has = (source: LabelSource): boolean => labelSets.some(({ labels }) => isFrom(labels, source));
  if (!has('judge') || !REFERENCES.some(has)) return [];
  const shared = {
    formats: null,
    keepsFailed: true,
    labels: 'the judge and the reference of each row',
    from: `${runsSql(lens)} JOIN (\n      ${RATED}\n    ) rated ON rated.run_id = r.run_id`,
    values: { judge: 'rated.judge', reference: 'rated.reference', criterion: 'rated.criterion' },
    notes: [
      'A violation is the positive class. Only runs that both rated are counted: if a queue or a stratified sample chose them, they do not stand for the release.',
    ],
  };
  return [
    {
      ...shared,
      id: 'judge-validation',
      title: 'Judge validation',
      about: 'Each judge’s verdicts on whole runs, against a reviewer’s or a simulation’s truth.',
      rows: ['judge', 'reference', 'criterion'],
      measures: validationScores,
    },
    {
      ...shared,
      id: 'judge-validation-macro',
      title: 'Judge validation, macro average',
      about: 'The mean of each score, from 0 to 1, over the criteria that have it.',
      rows: ['judge', 'reference'],
      measures: macroScores,
    },
  ];
};
