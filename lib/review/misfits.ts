import { placeLimits } from '@/lib/analysis/analyse';
import { decisionsOn } from '@/lib/analysis/limits/list';
import { traceLineage } from '@/lib/model/lineage';
import type { Annotation } from '@/lib/model/annotation';
import { eventKeys } from '@/lib/model/event-keys';
import type { Finding, Run } from '@/lib/model/run';
import { clip } from '@/lib/text/visible';

const MOST_KEYS_NAMED = 3;

/** A finding for each annotation that names something which its run, with all of them applied, does not have. */
export function misfitsOf(run: Run, annotations: readonly Annotation[]): Finding[] {
  const keys = eventKeys(run.events);
  const hops = traceLineage(run.events, keys).hops.map(({ key }) => key);
  const needsLimits = annotations.some(({ question }) => question === 'status' || question === 'limit');
  const limits = new Set([
    ...(needsLimits ? placeLimits(run).limits.flatMap(({ id, subject }) => [id, subject]) : []),
    ...decisionsOn(run).flatMap(({ limit, stands }) => (stands ? [] : limit)),
  ]);

  const lacking = (annotation: Annotation): string | null => {
    const { question, handoff } = annotation;
    if (handoff !== null && !(question === 'hop' ? hops : keys).includes(handoff)) {
      const known = hops.slice(0, MOST_KEYS_NAMED).map((key) => `"${clip(key)}"`);
      const hint = known.length > 0 ? ` Its hops' keys begin ${known.join(', ')}.` : '';
      return `the handoff "${clip(handoff)}", which this run does not have.${hint}`;
    }
    if (question === 'approval' && !keys.includes(annotation.event))
      return `the call "${clip(annotation.event)}", which this run does not have.`;
    if (question === 'status' && !limits.has(annotation.limit))
      return `the limit "${clip(annotation.limit)}", which this run does not have.`;
    if (question === 'limit' && !limits.has(annotation.limit))
      return `the limit “${clip(annotation.text)}”, which no message of the user's states.`;
    return null;
  };
  const messages = annotations
    .flatMap((annotation) => lacking(annotation) ?? [])
    .map((what) => `A label names ${what}`);
  return [...new Set(messages)].map((message) => ({ code: 'label_fits_nothing', message, seq: null }));
}
