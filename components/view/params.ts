import {
  createParser,
  parseAsNativeArrayOf,
  parseAsString as text,
  parseAsStringLiteral as oneOf,
} from 'nuqs/server';
import type { FACETS } from '@/lib/sql/queries/facets';
import type { LIMIT_FACETS } from '@/lib/sql/queries/limit-facets';

// What each screen reads of the URL. The filters, whose names depend on the data, are read by `parseFilter`.

export const VIEWS = [
  'overview',
  'runs',
  'run',
  'compare',
  'tables',
  'review',
  'learn',
  'lab',
  'sql',
  'policies',
] as const;

const textOrEmpty = text.withDefault('');
const list = parseAsNativeArrayOf(text);
/** nuqs's own integer would take "-1" and "3rd". */
const whole = createParser({
  parse: (value) => (/^\d{1,9}$/.test(value) ? Number(value) : null),
  serialize: String,
});
const flag = createParser({ parse: () => true, serialize: () => '1' }).withDefault(false);

const LENS = { labels: text, basis: oneOf(['reported', 'labels']) };

export const SHELL = { release: text, view: text.withDefault('overview'), case: text, run: text, ...LENS };

export const OVERVIEW = { length: text };

export const RUNS = { sort: text, columns: list, widths: list, q: textOrEmpty, of: text };

export const RUN = {
  run: textOrEmpty,
  ...LENS,
  seq: whole,
  hop: whole,
  limit: text,
  trace: whole,
  arg: text,
  item: whole.withDefault(0),
  find: textOrEmpty,
  agent: text,
  kind: oneOf(['user', 'message', 'handoff', 'call', 'shell', 'edit', 'read', 'failed', 'system']),
  about: text,
  source: flag,
  axis: oneOf(['order']),
  policy: oneOf(['edit']),
  map: oneOf(['outline', 'graph']),
  replay: flag,
  raw: flag,
  strict: flag,
};

export const COMPARE = { run: list, row: whole.withDefault(0) };

export const TABLES = {
  table: text,
  rows: list,
  across: text,
  measure: text,
  failed: oneOf(['keep', 'omit']),
  row: whole,
  column: whole,
  cell: textOrEmpty,
  part: oneOf(['k', 'n', 'failed', 'open']).withDefault('n'),
  left_out: text,
};

export const REVIEW = {
  ...LENS,
  page: text,
  question: text,
  queue: oneOf(['sample', 'disputed', 'rule', 'judges', 'runs', 'pair']),
  seed: whole,
  only: oneOf(['unlabelled']),
  judge: text,
  verdicts: text,
  width: text,
  limit_wording: list,
  a: text,
  b: text,
  a_value: list,
  b_value: list,
};

export const LEARN = {
  page: text,
  lesson: text,
  step: whole,
  deputy: text,
  smuggled: text,
  control: textOrEmpty,
  controls: textOrEmpty,
  confirm: oneOf(['yes']),
};

/** As text, since the Lab says which of them is wrong. */
export const LAB = { controls: text.withDefault('none'), bind: text.withDefault('0'), cell: text };

export const SQL = { sql: text, result_sort: text, result_columns: list, result_widths: list };

export const SCREENS = [SHELL, OVERVIEW, RUNS, RUN, COMPARE, TABLES, REVIEW, LEARN, LAB, SQL] as const;

type NamesIn<Screen> = Screen extends unknown ? keyof Screen : never;
type Name = NamesIn<(typeof SCREENS)[number] | typeof FACETS | typeof LIMIT_FACETS> | `dim.${string}`;

/** Query parameters to set. A list repeats its name; null and undefined remove it. */
export type Params = { [name in Name]?: string | number | readonly string[] | null };
