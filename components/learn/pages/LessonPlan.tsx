import type { ReactNode } from 'react';
import { Link } from '@/components/view/Link';
import type { Params } from '@/components/view/params';
import { Article } from './Article';

const PARTS: { minutes: number; title: string; params: Params; activity: string }[] = [
  {
    minutes: 5,
    title: 'The idea',
    params: {},
    activity:
      'Ask who has ever had someone else unlock a door for them. Name authority and designation, then place that story in the diagram.',
  },
  {
    minutes: 10,
    title: 'Lesson 1',
    params: { lesson: 1 },
    activity:
      'Step through together. Stop at each token and ask whom it speaks for. Vote on the three questions, then switch on the class’s choice, right or wrong.',
  },
  {
    minutes: 8,
    title: 'Lesson 2',
    params: { lesson: 2 },
    activity:
      'Switch on designation-provenance. Have the class predict what a yes will do, then give it. Add a second control and confirm again.',
  },
  {
    minutes: 10,
    title: 'Lessons 3 to 5',
    params: { lesson: 3 },
    activity:
      'Each pair takes one lesson, on a laptop or from the exercise sheet, and finds the earliest step at which it could have been stopped.',
  },
  {
    minutes: 7,
    title: 'Reports',
    params: { lesson: 4 },
    activity: 'One pair per lesson shows its two timelines. Ask what the five cases share.',
  },
  {
    minutes: 6,
    title: 'Trade-offs',
    params: { page: 'trade-offs' },
    activity:
      'Ask which control a shop with one free week should build, and what would stay open. Test the proposals in the Lab.',
  },
  {
    minutes: 4,
    title: 'Exit question',
    params: { page: 'exercises' },
    activity: 'Everyone answers the last exercise in writing. The rest is homework.',
  },
];

const minutesBefore = (at: number): number =>
  PARTS.slice(0, at).reduce((sum, { minutes }) => sum + minutes, 0);

export function LessonPlan(): ReactNode {
  return (
    <Article title={`A class of ${minutesBefore(PARTS.length)} minutes`} printable>
      <p>
        Afterwards, students can find the deputy in a trace, say where its target and its permission came
        from, and choose a control. They need only know what signing in is. Bring a projector and the printed
        exercises.
      </p>
      <table className="text-[0.9em]">
        <thead className="max-sm:hidden">
          <tr>
            <th>Minutes</th>
            <th>Part</th>
            <th>What to do</th>
          </tr>
        </thead>
        <tbody>
          {PARTS.map(({ title, params, activity }, at) => (
            <tr key={title} className="max-sm:flex max-sm:flex-wrap max-sm:border-b max-sm:*:border-0!">
              <td>
                {minutesBefore(at)}–{minutesBefore(at + 1)}
              </td>
              <td className="sm:whitespace-nowrap">
                <Link view="learn" params={params} className="link">
                  {title}
                </Link>
              </td>
              <td className="max-sm:w-full max-sm:pt-0!">{activity}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </Article>
  );
}
