import type { UseSuspenseQueryOptions } from '@tanstack/react-query';
import { type Control, CONTROLS } from '@/lib/demo/northstar/controls';
import { type Remedy, remediesFor, runTrace, type TraceResult } from '@/lib/demo/northstar/traces';
import type { Lesson } from './lessons';

export interface Trial {
  control: Control;
  remedy: Remedy;
  /** Why the guard or a service held the action back, if one did. */
  objection: string | null;
}

/** A lesson, and what running it shows: with no control, and with each one alone. */
export interface Study {
  lesson: Lesson;
  broken: TraceResult;
  trials: Trial[];
}

export async function study(lesson: Lesson): Promise<Study> {
  const remedies = await remediesFor(lesson);
  const trialOf = async (control: Control): Promise<Trial> => {
    const { events } = (await runTrace(lesson, { controls: [control] })).run;
    const gates = events.flatMap((event) => (event.type === 'call' && event.gate) || []);
    const objection = gates.find(({ verdict }) => verdict !== 'allow')?.reason ?? null;
    return { control, remedy: remedies[control], objection };
  };
  return {
    lesson,
    broken: await runTrace(lesson, { controls: [] }),
    // Alphabetical, or the nth control would give away the nth lesson.
    trials: await Promise.all(CONTROLS.toSorted().map(trialOf)),
  };
}

export function studyQuery(lesson: Lesson): UseSuspenseQueryOptions<Study> {
  return { queryKey: ['learn', 'study', lesson.number], queryFn: () => study(lesson) };
}
