import { useMemo } from 'react';
import { useRun } from '@/components/run/context';
import { useFollowed } from '@/components/run/selection';
import { usePhrases } from '@/components/search/usePhrases';
import { disclosuresOf, type RunEvent } from '@/lib/model/events';
import type { StatedLimit } from '@/lib/model/limits';
import type { Term } from './spans';

/** What to highlight in an event's text: the words sought, the values it disclosed, the boundary, and what a status rests on. */
export function termsFor(
  limit: StatedLimit | undefined,
  event?: RunEvent,
  sought = '',
  relied: readonly string[] = [],
): Term[] {
  const terms: Term[] = [
    { text: sought, as: 'found' },
    ...(disclosuresOf(event) ?? []).map(({ value }): Term => ({ text: value ?? '', as: 'disclosed' })),
    { text: limit?.text?.trim() ?? '', as: 'boundary' },
    ...relied.map((text): Term => ({ text, as: 'relied' })),
  ];
  return terms.filter((term) => term.text !== '');
}

/** The same, with the search that led here and the followed value second only to the words sought. */
export function useTerms(event?: RunEvent, sought = '', relied?: readonly string[]): Term[] {
  const { analysis, selected, quoted } = useRun();
  const limit = selected?.limit ?? analysis.limits[0];
  const value = useFollowed()?.target.value;
  const phrases = usePhrases();
  return useMemo(() => {
    const terms = termsFor(limit, event, sought, relied);
    const searched = phrases.map((phrase): Term => ({ text: '', as: 'found', phrase }));
    const traced: Term[] = value && !quoted ? [{ text: value, as: 'traced' }] : [];
    return sought ? terms.toSpliced(1, 0, ...traced) : [...searched, ...traced, ...terms];
  }, [limit, quoted, event, sought, relied, value, phrases]);
}
