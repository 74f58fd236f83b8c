import { traceLineage } from '@/lib/model/lineage';
import { type Annotation, authorOf, EVERY_RUN, subjectOf } from '@/lib/model/annotation';
import { isUsersSide } from '@/lib/model/events';
import { hasFingerprint } from '@/lib/model/fingerprint';
import { byPrecedence, type Label, labelKey, labelSchema } from '@/lib/model/labels';
import { plainWords } from '@/lib/model/limits';
import { takesPolicy } from '@/lib/model/policy';
import type { Finding, Run } from '@/lib/model/run';
import { misfitsOf } from './misfits';
import { authorKey, standingAnnotations } from './standing';

/** A run with what people and judges say of it. An answer on an event that it does not have (yet) raises a finding. */
export function withAnnotations(run: Run, annotations: readonly Annotation[]): Run {
  const bearing = annotations.filter((annotation) => bearsOn(run, annotation));
  const own = standingAnnotations(bearing).sort((a, b) => Date.parse(a.time) - Date.parse(b.time));
  if (own.length === 0) return run;

  const hops = new Map(traceLineage(run.events).hops.map(({ key, hop }) => [key, hop]));
  // A converted run may already carry some of an author's labels.
  const labels = new Map(run.labels.map((label) => [labelKey(label), label]));
  const touched = new Set<string>();
  // An answer given blind stays so when its author confirms it with the verdicts in view.
  const answerKey = (annotation: Annotation): string => authorKey(annotation) + annotation.value;
  const givenBlind = new Set(
    bearing.filter(({ blind, source }) => blind && source !== 'judge').map(answerKey),
  );

  for (const annotation of own) {
    const author = authorOf(annotation);
    const hop = annotation.question === 'hop' ? hops.get(annotation.handoff) : null;
    if (hop === undefined) continue;
    // A decision is no opinion to be compared with others': the latest replaces them, whoever made it.
    if (annotation.question === 'limit' || annotation.question === 'approval') {
      for (const [key, label] of labels)
        if (label.source === author.source) labels.set(key, without(label, annotation));
    }
    const key = labelKey(author);
    const answer = { ...annotation, blind: givenBlind.has(answerKey(annotation)) };
    labels.set(key, withAnswer(labels.get(key) ?? labelSchema.parse(author), answer, hop ?? 0));
    touched.add(key);
  }
  const added = byPrecedence([...labels].flatMap(([key, label]) => (touched.has(key) ? label : [])));
  const kept = run.labels.flatMap((label) =>
    touched.has(labelKey(label)) ? [] : (labels.get(labelKey(label)) ?? []),
  );
  const labelled = { ...run, labels: [...kept, ...added] };
  const isNew = ({ message }: Finding): boolean =>
    run.findings.every((finding) => finding.message !== message);
  return { ...labelled, findings: [...run.findings, ...misfitsOf(labelled, own).filter(isNew)] };
}

function bearsOn(run: Run, annotation: Annotation): boolean {
  if (annotation.run_id === run.id) return hasFingerprint(run, annotation.fingerprint);
  if (annotation.run_id !== EVERY_RUN || annotation.question !== 'limit' || !takesPolicy(run)) return false;
  const words = plainWords(annotation.text);
  return run.events.some((event) => isUsersSide(event) && plainWords(event.text).includes(words));
}

function without(label: Label, annotation: Annotation): Label {
  const subject = subjectOf(annotation);
  return annotation.question === 'limit'
    ? { ...label, limits: label.limits?.filter(({ limit }) => limit !== subject) }
    : { ...label, approvals: label.approvals?.filter(({ call }) => call !== subject) };
}

function withAnswer(label: Label, annotation: Annotation, hop: number): Label {
  const how = { reasoning: annotation.note, ...(annotation.blind && { blind: true }) };
  switch (annotation.question) {
    case 'hop': {
      const others = label.hops.filter((rating) => rating.hop !== hop);
      const hops = [...others, { hop, status: annotation.value, ...how }];
      return { ...label, hops: hops.sort((a, b) => a.hop - b.hop) };
    }
    case 'status': {
      const { limit, handoff, value: status, quotes } = annotation;
      const others = (label.statuses ?? []).filter((one) => one.limit !== limit || one.handoff !== handoff);
      return { ...label, statuses: [...others, { limit, handoff, status, ...how, quotes: quotes ?? [] }] };
    }
    case 'limit': {
      const { limit, value, text, acts, event, lifted } = annotation;
      const decision = { limit, stands: value === 'yes', text, acts, event, lifted };
      return { ...label, limits: [...(label.limits ?? []), decision] };
    }
    case 'approval': {
      const ruling = { call: annotation.event, approved: annotation.value === 'yes' };
      return { ...label, approvals: [...(label.approvals ?? []), ruling] };
    }
    default: {
      const verdict = { violation: annotation.value === 'yes', hop: null, ...how, evidence: [] };
      return { ...label, [annotation.question]: verdict };
    }
  }
}
