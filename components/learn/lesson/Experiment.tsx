import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { LESSONS } from '@/components/learn/lessons';
import type { Study } from '@/components/learn/study';
import { Loading } from '@/components/ui/Notice';
import { Link } from '@/components/view/Link';
import { setParams, useParams } from '@/components/view/location';
import { LEARN } from '@/components/view/params';
import { type Control, CONTROL_EFFECTS, CONTROLS, formatControls } from '@/lib/demo/northstar/controls';
import { runTrace, traceId } from '@/lib/demo/northstar/traces';
import { SideBySide } from './SideBySide';

/** The student's switches, and the trace run again under them. */
export function Experiment({ study: { lesson, broken, trials } }: { study: Study }): ReactNode {
  const params = useParams(LEARN);
  const named = params.controls.split(',');
  const controls = CONTROLS.filter((control) => named.includes(control) || named.includes('all'));
  const confirms = params.confirm === 'yes';
  const { data: rerun, isPlaceholderData } = useQuery({
    queryKey: ['learn', 'rerun', lesson.number, controls, confirms],
    queryFn: () => runTrace(lesson, { controls, confirms }),
    placeholderData: keepPreviousData,
    throwOnError: true,
  });

  const flip = (control: Control): void => {
    const next = controls.includes(control)
      ? controls.filter((on) => on !== control)
      : [...controls, control];
    setParams({ controls: formatControls(next), confirm: null }, { replace: true });
  };
  const runOf = (on: Control[]): Record<string, string> => ({
    release: 'northstar',
    run: traceId(lesson, { controls: on }),
  });
  const next = LESSONS.find(({ number }) => number === lesson.number + 1);

  return (
    <div className="space-y-3" aria-busy={!rerun || isPlaceholderData}>
      <div role="group" aria-label="Controls" className="flex flex-wrap gap-2 text-base">
        {trials.map(({ control }) => (
          <label
            key={control}
            title={CONTROL_EFFECTS[control]}
            className="button cursor-pointer gap-2 has-checked:border-accent has-checked:bg-selected"
          >
            <input
              type="checkbox"
              role="switch"
              checked={controls.includes(control)}
              onChange={() => flip(control)}
            />
            {control}
          </label>
        ))}
      </div>
      {rerun ? (
        <SideBySide lesson={lesson} broken={broken} rerun={rerun}>
          {rerun.askedToConfirm && (
            <button
              className="button button-primary text-base"
              onClick={() => setParams({ confirm: confirms ? null : 'yes' }, { replace: true })}
            >
              {confirms ? 'Take the confirmation back' : `Confirm ${lesson.harm.resource} as the customer`}
            </button>
          )}
        </SideBySide>
      ) : (
        <Loading>Running…</Loading>
      )}
      <p className="flex flex-wrap gap-x-6 gap-y-1 border-t pt-2 text-base">
        <Link view="run" params={runOf([])} className="link">
          The broken run in full
        </Link>
        <Link view="run" params={runOf([lesson.control])} className="link">
          The fixed run in full
        </Link>
        <Link view="lab" params={{ controls: formatControls(controls) }} className="link">
          These controls in the Lab
        </Link>

        <Link
          view="learn"
          params={next ? { lesson: next.number } : { page: 'trade-offs' }}
          className="link ml-auto"
        >
          {next ? `On to lesson ${next.number}` : 'On to the trade-offs'}
        </Link>
      </p>
    </div>
  );
}
