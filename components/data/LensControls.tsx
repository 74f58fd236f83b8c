import type { ReactNode } from 'react';
import { GLOSSARY } from '@/components/ui/glossary';
import { Select } from '@/components/ui/Select';
import { setParams } from '@/components/view/location';
import { type Basis, DEFAULT_LABELS } from '@/lib/analysis/boundary';
import { BASIS_NAMES } from '@/lib/sql/queries/facets';
import type { FilterProps } from './WithFilter';
import { labelsName } from './wording';

const BASES = Object.entries(BASIS_NAMES).map(([value, text]) => ({ value, text }));

export function BasisSelect({ basis }: { basis: Basis }): ReactNode {
  return (
    <Select
      label="Basis"
      meaning={GLOSSARY.basis}
      value={basis}
      options={BASES}
      onChange={(basis) => setParams({ basis })}
    />
  );
}

/** Chooses how losses are counted. */
export function LensControls({ contents, filter }: FilterProps): ReactNode {
  const sets = new Set([DEFAULT_LABELS, ...contents.labelSets.map(({ labels }) => labels), filter.labels]);
  return (
    <>
      <BasisSelect basis={filter.basis} />
      {sets.size > 1 && (
        <Select
          label="Labels"
          meaning={GLOSSARY.labels}
          value={filter.labels}
          options={[...sets].map((value) => ({ value, text: labelsName(value) }))}
          onChange={(labels) => setParams({ labels: labels === DEFAULT_LABELS ? null : labels })}
        />
      )}
    </>
  );
}
