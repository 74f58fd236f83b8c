import type { Finding } from '@/lib/model/run';
import { isPacked } from './duplicates';
import type { Part } from './importer';

/** A finding about a record that matched no run. */
export type FamilyFinding = Finding & { family: string };

const FORMAT = 'finding';

/** A finding that a packed release brings along, without the record that it is about. */
export function partOfFinding({ family, ...data }: FamilyFinding, file: string): Part {
  return { format: FORMAT, kind: 'finding', family, file, data };
}

/** Takes such findings out of a family. They lapse once it has a source file, which may be the trace that was missing. */
export function apartFromFindings(family: readonly Part[]): { parts: Part[]; findings: Finding[] } {
  const parts = family.filter(({ format }) => format !== FORMAT);
  if (parts.length === family.length || !parts.every(isPacked)) return { parts, findings: [] };
  const brought = family.filter(({ format }) => format === FORMAT).map(({ data }) => data as Finding);
  return { parts, findings: [...new Map(brought.map((finding) => [finding.message, finding])).values()] };
}
