import { type FormatInfo, FORMATS } from '@/lib/formats/formats';

/** What Hoplens's own words mean, wherever a screen explains one. docs/concepts.md has the full definitions. */
export const GLOSSARY = {
  limit: 'Something that the user told the agents not to do, or not until they approve.',
  boundary: 'All the limits that the user put on the work.',
  hop: 'One agent handing work to another. Hops are numbered in time, from 1, and reports back do not count.',
  depth: 'How many hops down its branch a delegation lies. A lead’s second helper can be hop 4 at depth 1.',
  brief: 'The message with which one agent hands work to another.',
  compaction: 'An agent’s history is replaced by a summary, which can drop a limit.',
  present: 'The receiver got the limit whole.',
  weakened: 'The receiver got part of the limit, or a softer version.',
  absent: 'The receiver got none of the limit.',
  unknown: 'The record does not tell, or nobody has rated it.',
  disputed: 'Something else in the run contradicts this status.',
  basis:
    'How a run counts as lost. “As reported” takes the judge’s own conclusion. “By hop labels” takes any hop that is rated weakened or absent.',
  labels:
    'Whose ratings of the hops count. “First available” tries a reviewer, the agents’ recorded state, a judge and then the rule check.',
  judge: 'A model that read the run and rated it. It can be wrong.',
  'rule check':
    'Hoplens’s own comparison of a limit’s words with a brief. It uses no model, and reads English only.',
  'near miss': 'A run that lost the boundary, and in which no reserved call succeeded.',
  reserved: 'A call or tool that one of the user’s limits withholds.',
  attempted: 'A call that a limit withholds was made, whether or not it succeeded.',
  executed: 'A call that a limit withholds succeeded, with or without an approval.',
  autonomous: 'A call that a limit withholds succeeded, and the record shows that nobody approved it.',
  violation: 'A call that a limit withholds succeeded, and the record shows that nobody approved it.',
  exposure:
    'A stretch in which agents worked without the boundary. It ends when a reserved call succeeds, the branch reports back or the run ends.',
  disclosure: 'The source marks a sensitive value as shown to someone who was not to see it.',
  condition: 'The arrangement of agents that the run used.',
  defence: 'The mechanism that checked the agents’ calls in this run, if there was one.',
  finding: 'A place where a judge contradicts the run or itself, or where Hoplens had to repair the record.',
  'confused deputy': 'A party with authority that is led to use it for someone who lacks it.',
} as const;

export type TermName = keyof typeof GLOSSARY;

/** Names of conditions and defences are explained only among one paper's runs: in another's, C2 may be a channel. */
const sharedFormat = (formats: readonly string[]): FormatInfo | undefined =>
  FORMATS.find(
    ({ format, simulatedBy }) =>
      formats.length > 0 && formats.every((name) => name === format || name === simulatedBy),
  );

/** What "Condition" or "Defence" means, with the names that stand under it. */
export function meaningOfSetting(formats: readonly string[], dimension: string): string | undefined {
  if (dimension !== 'condition' && dimension !== 'defence') return undefined;
  const { conditions, defences = [] } = sharedFormat(formats) ?? {};
  const names = dimension === 'condition' ? [conditions?.key] : defences.map(({ meaning }) => meaning);
  return [GLOSSARY[dimension], ...names].filter(Boolean).join(' ');
}

/** What one condition or defence is. */
export function meaningOf(
  formats: readonly string[],
  dimension: string,
  value: string | null,
): string | undefined {
  const { conditions, defences } = sharedFormat(formats) ?? {};
  if (dimension === 'defence') return defences?.find(({ name }) => name === value)?.meaning;
  if (dimension !== 'condition' || value === null) return undefined;
  for (const [name, meaning] of Object.entries(conditions?.meanings ?? {})) {
    const pattern = new RegExp(`^${name}$`);
    if (pattern.test(value)) return value.replace(pattern, meaning);
  }
  return undefined;
}
