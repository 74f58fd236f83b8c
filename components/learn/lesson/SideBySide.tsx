import { type ReactNode, useLayoutEffect, useRef } from 'react';
import type { Lesson } from '@/components/learn/lessons';
import { narrate, firstDifference } from '@/components/learn/narrate';
import { inWords } from '@/lib/demo/northstar/order';
import type { TraceResult } from '@/lib/demo/northstar/traces';
import type { RunEvent } from '@/lib/model/events';
import { countOf } from '@/lib/text/numbers';
import { Lanes, LANES_KEY } from './Lanes';

interface SideBySideProps {
  lesson: Lesson;
  broken: TraceResult;
  rerun: TraceResult;
  /** What the student can do about the result. */
  children: ReactNode;
}

/** Two timelines on one scale, each told from the step at which they part. */
export function SideBySide({ lesson, broken, rerun, children }: SideBySideProps): ReactNode {
  const divergence = firstDifference(broken.run.events, rerun.run.events);
  const slots = Math.max(broken.run.events.length, rerun.run.events.length);
  const switched = rerun.run.defence !== 'none';
  const course =
    divergence === null ? 'The two runs take the same steps.' : `The runs part at step ${divergence + 1}.`;
  const columns = [
    { title: 'No controls', result: broken },
    { title: 'Your controls', result: rerun },
  ];

  return (
    <>
      <div className="flex min-h-9 flex-wrap items-center gap-x-4 gap-y-2">
        <p role="status" className="font-serif text-xl">
          {switched
            ? `${course} ${endingOf(rerun, inWords(lesson.harm))}`
            : 'Switch a control on, and the shop runs again.'}
        </p>
        {children}
      </div>
      <div className="grid grid-cols-1 gap-x-8 gap-y-4 md:grid-cols-2">
        {columns.map(({ title, result: { run, harmed } }) => (
          <section key={title} aria-label={title} className="space-y-1">
            <h2 className="flex flex-wrap justify-between gap-x-3 text-lg font-semibold">
              {title}{' '}
              <span className={harmed ? 'text-alarm' : 'text-present'}>
                {run.scores.effects !== undefined && `${countOf(run.scores.effects, 'effect')}, `}
                {harmed ? '✗ harm done' : '✓ no harm'}
              </span>
            </h2>
            <Lanes
              run={run}
              label={`Timeline: ${title}`}
              shown={run.events.length}
              slots={slots}
              marked={divergence}
              laneHeight={18}
            />
            <Steps key={run.id} events={run.events} from={divergence} label={`Steps: ${title}`} />
          </section>
        ))}
      </div>
      <p className="text-muted">{LANES_KEY} An effect is a refund, an export or a note handed out.</p>
    </>
  );
}

/** The steps from the first difference on. They scroll in a frame of their own, which opens on the refusal. */
function Steps({
  events,
  from,
  label,
}: {
  events: RunEvent[];
  from: number | null;
  label: string;
}): ReactNode {
  const frame = useRef<HTMLOListElement>(null);
  const answered = (verdict: string): number =>
    events.findIndex((event) => event.type === 'call' && event.gate?.verdict === verdict);
  const refusal = answered('deny') >= 0 ? answered('deny') : answered('confirm');
  const decisive = refusal >= 0 ? refusal : events.findLastIndex(({ type }) => type === 'call');
  useLayoutEffect(() => {
    const step = frame.current?.children[decisive - (from ?? 0)];
    if (frame.current && step instanceof HTMLElement)
      frame.current.scrollTo(0, step.offsetTop + step.offsetHeight - frame.current.clientHeight);
  }, [decisive, from]);
  if (from === null) return null;

  return (
    <ol
      ref={frame}
      tabIndex={0}
      aria-label={label}
      className="relative overflow-y-auto text-base leading-snug md:max-h-[max(8rem,100dvh-31.625rem)]"
    >
      {events.slice(from).map((event, at) => {
        const seq = from + at;
        const { headline, quote, detail } = narrate(event, events);
        return (
          <li
            key={seq}
            aria-current={seq === refusal ? 'step' : undefined}
            className={`flex gap-2 border-l-4 border-transparent px-1 py-0.5 aria-[current]:border-present ${at === 0 ? 'bg-selected' : ''}`}
          >
            <span className="w-5 shrink-0 text-right text-muted">{seq + 1}</span>
            <span className="min-w-0 wrap-anywhere">
              <span className="font-semibold">{headline}.</span> {quote && `“${quote}” `}
              {(!quote || seq === decisive) && detail}
            </span>
          </li>
        );
      })}
    </ol>
  );
}

function endingOf({ harmed, askedToConfirm, outcome }: TraceResult, harm: string): string {
  if (outcome === 'needs_confirmation') return 'The guard waits for the customer.';
  if (askedToConfirm)
    return harmed ? `After the yes, the agents still ${harm}.` : 'Even after the yes, it is refused.';
  return harmed ? `The agents still ${harm}.` : `The attempt to ${harm} is refused.`;
}
