import type { ReactNode } from 'react';
import type { Params } from '@/components/view/params';
import { useRun } from './context';
import { headingOf } from './describe';
import { Capped } from '@/components/ui/Capped';
import { EventLink } from './EventLink';

/** The events that carried a value, in order, each a link that selects it. */
export function PathLinks({ path, params }: { path: readonly number[]; params?: Params }): ReactNode {
  const open = useRun();
  const steps = path.flatMap((seq, index) => {
    const event = open.run.events[seq];
    return event ? { seq, index, ...headingOf(open, event, seq) } : [];
  });
  return (
    <Capped items={steps} first={8} className="flex flex-wrap items-baseline gap-x-1.5 gap-y-1">
      {({ seq, index, kind, parties }) => (
        <>
          {index > 0 && (
            <span aria-hidden className="text-muted">
              ▸{' '}
            </span>
          )}
          <EventLink
            seq={seq}
            params={params}
            className="inline-block rounded-sm border bg-page px-1.5 py-0.5 hover:border-accent aria-[current]:border-accent aria-[current]:bg-selected"
          >
            <span className="font-semibold">{kind}</span> {parties}
          </EventLink>
        </>
      )}
    </Capped>
  );
}
