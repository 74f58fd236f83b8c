import { type ReactNode, useMemo } from 'react';
import { useRun } from '@/components/run/context';
import { EventList } from '@/components/run/EventList';
import { EventText } from '@/components/run/text/EventText';
import { useParams } from '@/components/view/location';
import { RUN } from '@/components/view/params';
import { countOf } from '@/lib/text/numbers';
import { Find } from './Find';
import { useSearchedEvents } from './useSearchedEvents';

export function Transcript(): ReactNode {
  const { run } = useRun();
  const sought = useParams(RUN).find;
  const seqs = useMemo(() => [...run.events.keys()], [run]);
  const searched = useSearchedEvents();
  return (
    <section aria-label="Transcript">
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1 border-b pb-1">
        <h2 className="section-title">Transcript</h2>
        <span className="mr-auto text-xs text-muted">{countOf(seqs.length, 'event')}</span>
        <Find sought={sought} searched={searched} />
      </div>
      <EventList label="Events" seqs={seqs} rowHeight={72} className="max-h-[75vh] text-[13px]">
        {(event) => <EventText event={event} limit={280} sought={sought} />}
      </EventList>
    </section>
  );
}
