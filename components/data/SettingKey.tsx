import { Fragment, type ReactNode } from 'react';
import { meaningOf } from '@/components/ui/glossary';
import { Defined } from '@/components/ui/Term';
import type { Contents } from '@/lib/sql/queries/contents';

/** Ends the caption of a chart by condition and defence, whose own labels are links and cannot explain themselves. */
export function SettingKey({
  contents: { formats, conditions, defences },
}: {
  contents: Contents;
}): ReactNode {
  const names = [
    ...conditions.map((name) => ({ name, meaning: meaningOf(formats, 'condition', name) })),
    ...defences.map((name) => ({ name, meaning: meaningOf(formats, 'defence', name) })),
  ].filter(({ meaning }) => meaning);
  if (names.length === 0) return null;
  return (
    <>
      {' Key: '}
      {names.map(({ name, meaning }, at) => (
        <Fragment key={name}>
          <Defined meaning={meaning}>{name}</Defined>
          {at < names.length - 1 ? ', ' : '.'}
        </Fragment>
      ))}
    </>
  );
}
