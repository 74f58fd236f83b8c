import type { ReactNode } from 'react';
import { type Lesson, remarksOn } from '@/components/learn/lessons';
import { narrate } from '@/components/learn/narrate';
import type { Run } from '@/lib/model/run';
import { ShopState } from './ShopState';
import { Lanes, LANES_KEY } from './Lanes';

/** One event, in type that the back of a room can read. */
export function Step({ lesson, run, seq }: { lesson: Lesson; run: Run; seq: number }): ReactNode {
  const { events } = run;
  const event = events[seq];
  if (!event) return null;
  const { headline, quote, detail } = narrate(event, events);
  const remark = remarksOn(lesson, events).get(seq);

  return (
    <div className="grid grid-cols-1 gap-x-8 gap-y-4 lg:grid-cols-[minmax(0,1fr)_21rem]">
      <div className="space-y-2">
        <section aria-label="Step" aria-live="polite" className="min-h-84 space-y-3">
          <p className="text-base text-muted">
            Step {seq + 1} of {events.length}
            {seq === 0 && ' · The → and ← keys move through the run.'}
            {run.deputy?.path.includes(seq) && (
              <span className="text-alarm"> · ◆ carries what is smuggled</span>
            )}
          </p>
          <h2 className="font-serif text-3xl wrap-anywhere">{headline}</h2>
          {quote && (
            <blockquote className="trace-text bg-wash px-4 py-2 text-2xl leading-snug">{quote}</blockquote>
          )}
          {detail && <p className={quote ? 'text-xl' : 'text-2xl'}>{detail}</p>}
          {remark && <p className="border-l-4 border-accent pl-3 font-serif text-2xl italic">{remark}</p>}
        </section>
        <Lanes
          run={run}
          label={`The run up to step ${seq + 1}`}
          shown={seq + 1}
          slots={events.length}
          marked={seq}
          laneHeight={22}
        />
        <p className="text-muted">{LANES_KEY}</p>
      </div>
      <ShopState events={events.slice(0, seq + 1)} />
    </div>
  );
}
