import type { ReactNode } from 'react';
import { BasisSelect } from '@/components/data/LensControls';
import { useChosenLabels } from '@/components/data/useRunAnalysis';
import { CopyButton } from '@/components/ui/CopyButton';
import { GLOSSARY, meaningOf } from '@/components/ui/glossary';
import { Defined, WithTerms } from '@/components/ui/Term';
import { countOf, describeUsage } from '@/lib/text/numbers';
import { Select } from '@/components/ui/Select';
import { setParams, useSearchParams } from '@/components/view/location';
import { basesDiffer, DEFAULT_LABELS } from '@/lib/analysis/boundary';
import { shown } from '@/lib/text/visible';
import { byPrecedence, labelKey } from '@/lib/model/labels';
import { sourceName } from '@/lib/analysis/phrases';
import { useRun } from './context';
import { titleOf } from '@/lib/model/title';

/** The raw record has them all. */
const MOST_SCORES = 6;

export function RunHeader({ pager }: { pager: ReactNode }): ReactNode {
  const { run, analysis, reading, basis, usage } = useRun();
  const { condition, model, defence } = run;
  // One epoch of an evaluation's sample is told from the others by that, and is read for how it was scored.
  const { epoch = null } = run.dimensions;
  const scores = Object.entries(epoch === null ? {} : run.scores)
    .slice(0, MOST_SCORES)
    .map(
      ([name, value]) =>
        [`score ${name}`, String(Number(value.toFixed(3)) || Number(value.toPrecision(3)))] as const,
    );
  const dimensions = [...Object.entries({ condition, model, defence, epoch }), ...scores].filter(
    ([, value]) => value !== null,
  );
  const facts = [
    analysis.limits.length > 0 && countOf(analysis.limits.length, 'limit'),
    reading.hops.length > 0 && countOf(reading.hops.length, 'hop'),
    ...describeUsage(usage.run),
  ].filter(Boolean);
  const title = shown(titleOf(run), 200);
  return (
    <header className="flex flex-wrap items-baseline gap-x-3 gap-y-0.5 text-[13px]">
      <h1 title={title} className="max-w-full truncate text-base font-semibold lg:max-w-[36%]">
        {title}
      </h1>
      {facts.length > 0 && (
        <p>
          <WithTerms>{facts.join(' · ')}</WithTerms>
        </p>
      )}
      <dl className="flex flex-wrap gap-x-3">
        {dimensions.map(([name, value]) => (
          <div key={name} className="flex gap-1">
            <dt className={name === 'model' ? 'sr-only' : 'text-muted'}>{shown(name)}</dt>
            <dd className={`wrap-anywhere ${name === 'model' ? 'text-muted' : ''}`}>
              {name === 'condition' || name === 'defence' ? (
                <Defined meaning={meaningOf([run.format], name, value ?? '')}>{shown(value ?? '')}</Defined>
              ) : (
                shown(value ?? '')
              )}
            </dd>
          </div>
        ))}
      </dl>
      {run.simulated && <span className="rounded-sm border px-1.5 text-xs font-semibold">Simulated run</span>}
      <div className="flex max-w-full flex-wrap items-baseline gap-x-3 gap-y-1 sm:ml-auto [&_:is(.button,select)]:py-0.5">
        {basesDiffer(reading) && <BasisSelect basis={basis} />}
        <LabelSwitch />
        {pager}
        <CopyLink />
      </div>
    </header>
  );
}

function LabelSwitch(): ReactNode {
  const { run } = useRun();
  const chosen = useChosenLabels();
  const sources = new Map(byPrecedence(run.labels).map((label) => [labelKey(label), sourceName(label)]));
  if (chosen !== DEFAULT_LABELS && !sources.has(chosen)) {
    sources.set(chosen, shown(chosen));
  } else if (sources.size < 2) return null;
  return (
    <Select
      label="Labels"
      meaning={GLOSSARY.labels}
      value={chosen}
      options={[[DEFAULT_LABELS, 'first available'] as const, ...sources].map(([value, text]) => ({
        value,
        text,
      }))}
      onChange={(labels) => setParams({ labels: labels === DEFAULT_LABELS ? null : labels })}
    />
  );
}

function CopyLink(): ReactNode {
  const address = new URL(`?${useSearchParams().toString()}`, window.location.href);
  return (
    <CopyButton text={address.href} label="Copy link" done="Link copied" instead="copy the address bar" />
  );
}
