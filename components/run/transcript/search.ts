import type { OpenRun } from '@/components/run/context';
import { headingOf } from '@/components/run/describe';
import { fold } from '@/components/run/text/spans';
import { passagesOf } from '@/lib/model/passages';

/** Gives the events whose heading or text holds some words, ignoring case. The first search builds the index. */
export function createSearch(open: OpenRun): (sought: string) => number[] {
  let index: string[] | undefined;
  return (sought) => {
    if (sought === '') return [];
    index ??= open.run.events.map((event, seq) => {
      const { kind, parties } = headingOf(open, event, seq);
      return fold([kind, parties, ...passagesOf(event).map(({ text }) => text)].join('\n'));
    });
    const words = fold(sought);
    return index.flatMap((text, seq) => (text.includes(words) ? seq : []));
  };
}
