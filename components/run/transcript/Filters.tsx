import { type ReactNode, useMemo } from 'react';
import { useRun } from '@/components/run/context';
import { Select } from '@/components/ui/Select';
import { setParams, useParams } from '@/components/view/location';
import { RUN } from '@/components/view/params';
import { describeUsage } from '@/lib/text/numbers';
import { clip } from '@/lib/text/visible';
import { KINDS } from './filter';

/** A menu of thousands cannot be read, and is slow to draw. */
const MOST_AGENTS = 500;

export const NO_FILTER = { agent: null, kind: null, about: null };

export function Filters(): ReactNode {
  const { run, analysis, usage } = useRun();
  const chosen = useParams(RUN);
  const kinds = useMemo(() => Object.entries(KINDS).filter(([, { has }]) => run.events.some(has)), [run]);
  const agents = [...usage.agents].filter(([name], at) => at < MOST_AGENTS || name === chosen.agent);
  const menus = [
    {
      name: 'agent',
      label: 'Agent',
      options: agents.map(([value, used]) => ({
        value,
        text: [clip(value, 50), ...describeUsage(used)].join(' · '),
      })),
    },
    { name: 'kind', label: 'Kind', options: kinds.map(([value, { text }]) => ({ value, text })) },
    {
      name: 'about',
      label: 'About limit',
      options: analysis.limits.map(({ id, text }) => ({
        value: id,
        text: clip(text ?? 'The reserved tools', 70),
      })),
    },
  ] as const;
  return menus.map(
    ({ name, label, options }) =>
      options.length > 0 && (
        <Select
          key={name}
          label={label}
          value={chosen[name] ?? ''}
          options={[{ value: '', text: name === 'about' ? 'No filter' : 'All' }, ...options]}
          onChange={(value) => setParams({ [name]: value || null }, { replace: true })}
        />
      ),
  );
}
