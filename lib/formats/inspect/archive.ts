import type { Entry } from '@/lib/io/bytes';

/** An `.eval` file's header, which until the log is finished is in its journal. */
export const HEADER = /^(.*?)(?<=^|\/)(?:header|_journal\/start)\.json$/s;
export const SAMPLE = /^(.*?)(?<=^|\/)samples\/.+_epoch_\d+(?:\.json|(\/.+))$/s;
const OTHER = /(?:^|\/)(?:_journal\/.+|summaries|reductions|results)\.json$/;

/** Puts an `.eval` file's header ahead of its samples, which need it. Any other zip is left as it is. */
export function arrangeLog(entries: Entry[]): Entry[] {
  const isJournal = ({ name }: Entry): boolean => name.endsWith('_journal/start.json');
  const isLog =
    entries.some(isJournal) ||
    (entries.some(({ name }) => HEADER.test(name)) && entries.some(({ name }) => SAMPLE.test(name)));
  if (!isLog) return entries;
  // A sample that was run again is written again, and the last entry stands.
  const latest = [...new Map(entries.map((entry) => [entry.name, entry])).values()];
  const headers = latest.filter(({ name }) => HEADER.test(name));
  const others = latest.filter(({ name }) => !HEADER.test(name) && !OTHER.test(name));
  if (others.length === 0) throw new Error('an Inspect log that holds no samples');
  const chunked = others.filter(({ name }) => SAMPLE.exec(name)?.[2]);
  const passedOver = new Set(chunked.slice(1));
  return [
    ...headers.filter(isJournal),
    ...headers.filter((entry) => !isJournal(entry)),
    ...others.filter((entry) => !passedOver.has(entry)),
  ];
}
