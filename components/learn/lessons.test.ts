import { describe, expect, it } from 'vitest';
import { LESSONS, remarksOn } from './lessons';
import { firstDifference } from './narrate';
import { questionsOn } from './quiz';
import { study } from './study';

describe.each(LESSONS)('lesson $number', (lesson) => {
  it('has an event of its own for each remark, in order', async () => {
    const { events } = (await study(lesson)).broken.run;
    const seqs = [...remarksOn(lesson, events).keys()];
    expect(seqs).toHaveLength(lesson.remarks.length);
    expect(seqs).toEqual([...events.keys()].filter((seq) => seqs.includes(seq)));
  });

  it('accepts one deputy, one smuggled thing, and each control that raises an objection', async () => {
    const studied = await study(lesson);
    const right = questionsOn(studied).map(({ choices }) => choices.filter((c) => c.right).map((c) => c.id));
    const objecting = studied.trials.filter(({ objection }) => objection).map(({ control }) => control);
    expect(right).toEqual([[lesson.deputy], [lesson.slug], objecting]);
    expect(objecting).toContain(lesson.control);
  });

  it('parts from a run only where that run differs or ends', async () => {
    const { events } = (await study(lesson)).broken.run;
    expect(firstDifference(events, events)).toBeNull();
    expect(firstDifference(events.slice(0, 3), events)).toBe(3);
    expect(firstDifference(events, events.toSpliced(2, 1))).toBe(2);
  });
});
