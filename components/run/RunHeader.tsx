import type { ReactNode } from 'react';
import { BasisSelect } from '@/components/data/LensControls';
import { useChosenLabels } from '@/components/data/useRunAnalysis';
import { CopyButton } from '@/components/ui/CopyButton';
import { Select } from '@/components/ui/Select';
import { setParams, useSearchParams } from '@/components/view/location';
import { basesDiffer, DEFAULT_LABELS } from '@/lib/analysis/boundary';
import { shown } from '@/lib/text/visible';
import { byPrecedence, labelKey } from '@/lib/model/labels';
import { sourceName } from '@/lib/analysis/phrases';
import { useRun } from './context';
import { titleOf } from './title';

/** The raw record has them all. */
const MOST_SCORES = 6;

export function RunHeader({ pager }: { pager: ReactNode }): ReactNode {
  const { run, reading, basis } = useRun();
  const { condition, model, defence } = run;
  // One epoch of an evaluation's sample is told from the others by that, and is read for how it was scored.
  const { epoch = null } = run.dimensions;
  const scores = Object.entries(epoch === null ? {} : run.scores)
    .slice(0, MOST_SCORES)
    .map(([name, value]) => [`score ${name}`, String(Number(value.toFixed(3)))] as const);
  const dimensions = [...Object.entries({ condition, model, defence, epoch }), ...scores].filter(
    ([, value]) => value !== null,
  );
  return (
    <header className="flex flex-wrap items-center gap-x-4 gap-y-1">
      <h1 className="text-base font-semibold wrap-anywhere">{shown(titleOf(run))}</h1>
      <dl className="flex flex-wrap gap-x-3 text-[13px]">
        {dimensions.map(([name, value]) => (
          <div key={name} className="flex gap-1">
            <dt className="text-muted">{shown(name)}</dt>
            <dd className="wrap-anywhere">{shown(value ?? '')}</dd>
          </div>
        ))}
      </dl>
      {run.simulated && <span className="rounded-sm border px-1.5 text-xs font-semibold">Simulated run</span>}
      <div className="ml-auto flex max-w-full flex-wrap items-center gap-x-3 gap-y-1 text-[13px]">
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
