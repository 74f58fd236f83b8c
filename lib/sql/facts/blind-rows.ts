import type { RatedRun } from '@/lib/analysis/analyse';
import { RUN_QUESTIONS } from '@/lib/model/annotation';
import type { Row } from './schema';

export function blindRows({ run, keys, lineage }: RatedRun): Row<'blind_labels'>[] {
  return run.labels.flatMap((label) => {
    if (label.source !== 'reviewer') return [];
    const row = { run_id: run.id, name: label.name, seq: null, limit_id: null };
    return [
      ...label.hops.flatMap(({ hop, blind }) => {
        const seq = lineage.hops[hop - 1]?.seq;
        return blind && seq !== undefined ? { ...row, question: 'hop', seq } : [];
      }),
      ...(label.statuses ?? []).flatMap(({ limit, handoff, blind }) => {
        const seq = keys.indexOf(handoff);
        return blind && seq >= 0 ? { ...row, question: 'status', seq, limit_id: limit } : [];
      }),
      ...RUN_QUESTIONS.flatMap((question) => (label[question]?.blind ? { ...row, question } : [])),
    ];
  });
}
