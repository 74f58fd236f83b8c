import type { ReactNode } from 'react';
import { Select } from '@/components/ui/Select';
import { changedHref, navigate, useParams } from '@/components/view/location';
import { SHELL, SQL } from '@/components/view/params';
import type { Release } from '@/lib/release/browser/releases';

interface ReleaseSwitcherProps {
  releases: readonly Release[];
  current: Release | null;
}

export function ReleaseSwitcher({ releases, current }: ReleaseSwitcherProps): ReactNode {
  const params = useParams(SHELL);
  const { sql } = useParams(SQL);
  const options = releases.map(({ id, title }) => ({
    value: id,
    text: releases.some((other) => other.title === title && other.id !== id) ? `${title} (${id})` : title,
  }));

  // A filter or a run belongs to the release left behind; the kind of page and a query carry over.
  const switchTo = (release: string): void => {
    const view = params.run === null ? params.view : 'runs';
    navigate(changedHref(new URLSearchParams(), { release, view: view === 'overview' ? null : view, sql }));
  };

  return (
    <Select
      label="Release"
      value={current?.id ?? ''}
      options={current ? options : [{ value: '', text: 'Choose one' }, ...options]}
      onChange={switchTo}
    />
  );
}
