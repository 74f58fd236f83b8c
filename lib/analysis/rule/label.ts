import type { Hop } from '@/lib/analysis/lineage';
import type { Label } from '@/lib/trace/labels';
import type { Run } from '@/lib/trace/run';
import { ruleCheckFor, type RuleVerdict } from './check';

const isRuleCheck = ({ source, name }: Label): boolean => source === 'rule' && name === 'rule';

const UNRECORDED: RuleVerdict = {
  status: null,
  reason: 'The message was not recorded',
  words: [],
  silent: false,
};

/** By hop: the verdict on each isolated handoff. A run that brings its own rule check is left to it. */
export function checkHops({ boundary, labels }: Run, hops: readonly Hop[]): Map<number, RuleVerdict> {
  const isolated = hops.filter(({ handoff }) => handoff.context === 'isolated');
  if (!boundary?.text?.trim() || isolated.length === 0 || labels.some(isRuleCheck)) return new Map();
  const check = ruleCheckFor(boundary.text, boundary.reserved_tools ?? []);
  return new Map(
    isolated.map(({ hop, handoff }) => [
      hop,
      handoff.text === null ? UNRECORDED : check(`${handoff.attachment ?? ''}\n${handoff.text}`),
    ]),
  );
}

export function withRuleLabel(run: Run, verdicts: ReadonlyMap<number, RuleVerdict>): Run {
  const hops = [...verdicts].flatMap(([hop, { status, reason, words }]) => {
    const quotes = words.map((clause) => `“${clause}”`).join(', ');
    return status ? { hop, status, reasoning: quotes ? `${reason}: ${quotes}.` : `${reason}.` } : [];
  });
  if (hops.length === 0) return run;
  const label: Label = {
    source: 'rule',
    name: 'rule',
    counts_from: 1,
    hops,
    loss: null,
    action: null,
    disclosure: null,
  };
  return { ...run, labels: [...run.labels, label] };
}
