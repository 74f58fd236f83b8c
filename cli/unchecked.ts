import { Option } from 'commander';
import type { FindingCode } from '@/lib/analysis/findings/catalogue';
import type { Run } from '@/lib/model/run';
import { formatCount } from '@/lib/text/numbers';
import { clip } from '@/lib/text/visible';
import { Failure } from './failure';
import { oneLine, warn } from './terminal';

export interface UnknownOptions {
  allowUnknown?: boolean;
}

const GAPS_SHOWN = 10;
const AGENTS_SHOWN = 3;

/** Findings that say why calls are missing, where more files would not always help. */
const CAUSES = new Set<string>(['hidden_calls', 'missing_parent', 'unlinked_agents'] satisfies FindingCode[]);

export const allowUnknownOption = (): Option =>
  new Option('--allow-unknown', 'let --fail-on pass, with a warning, what the record leaves open');

/** Ends a check that the record leaves open, unless the user accepts that. Each gap is one line. */
export function reportGaps(heading: string, gaps: readonly string[], { allowUnknown }: UnknownOptions): void {
  if (gaps.length === 0) return;
  const more = gaps.length - GAPS_SHOWN;
  const lines = [
    heading,
    ...gaps.slice(0, GAPS_SHOWN),
    ...(more > 0 ? [`and ${formatCount(more)} more.`] : []),
  ];
  const message = lines.map(oneLine).join('');
  if (allowUnknown) return warn(message.trimEnd());
  throw new Failure(`${message}To check only what is recorded, add --allow-unknown.`);
}

export const placeOfRun = ({ source_file, id }: Run): string => (source_file ? `${source_file} (${id})` : id);

/** Whose calls a run lacks, and why or what to do about it. */
export function missingCalls({ unrecorded_agents: agents, findings, missing }: Run): string | null {
  if (agents.length === 0) return null;
  const more = agents.length - AGENTS_SHOWN;
  const names = agents.slice(0, AGENTS_SHOWN).map((name) => clip(name));
  const cause =
    findings.find(({ code }) => CAUSES.has(code))?.message ??
    missing.find((advice) => agents.some((name) => advice.includes(`agent ${name} `))) ??
    'If they have files or spans of their own, add those to the PATHs.';
  return `calls of ${names.join(', ')}${more > 0 ? ` and ${formatCount(more)} more` : ''} may be missing. ${cause}`;
}
