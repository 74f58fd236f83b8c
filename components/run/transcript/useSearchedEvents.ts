import { useEffect, useMemo } from 'react';
import { useRun } from '@/components/run/context';
import { stepTo } from '@/components/run/selection';
import { usePhrases } from '@/components/search/usePhrases';
import { useParams } from '@/components/view/location';
import { RUN } from '@/components/view/params';
import { bestOf, matchesIn } from '@/lib/search/matches';

const MARK = 'mark[data-highlight=found]';
/** Where an event's match shows, best first. A tool's name stands only in the heading. */
const IN_EVENT = [
  `[aria-label="Receiver got"] ${MARK}`,
  `[aria-label=Inspector] ${MARK}`,
  '[aria-label=Inspector] h2',
];
const IN_REQUEST = [`[aria-label=Request] ${MARK}`];

/** The events that match the search that led here. Unless the URL selects an event, the run opens at the best. */
export function useSearchedEvents(): number[] {
  const { run } = useRun();
  const phrases = usePhrases();
  const params = useParams(RUN);
  const matches = useMemo(() => (phrases.length > 0 ? matchesIn(run, phrases) : []), [run, phrases]);
  // The last run stays on the page while the next one loads.
  const opening = params.run === run.id && params.seq === null && params.hop === null;

  useEffect(() => {
    const best = opening ? bestOf(matches) : null;
    if (!best) return;
    if (best.seq !== null) stepTo(best.seq);
    requestAnimationFrame(() => {
      const shown = (best.seq === null ? IN_REQUEST : IN_EVENT).map((place) => document.querySelector(place));
      reveal(shown.find(Boolean));
    });
  }, [opening, matches]);

  return useMemo(() => [...new Set(matches.flatMap(({ seq }) => seq ?? []))], [matches]);
}

/** A match low on the page goes to the middle: what still loads above it would push it out of view. */
function reveal(match: Element | null | undefined): void {
  const low = (match?.getBoundingClientRect().bottom ?? 0) > window.innerHeight * 0.85;
  match?.scrollIntoView({ block: low ? 'center' : 'nearest' });
}
