import { adk } from './adk/importer';
import { agentdojo } from './agentdojo/importer';
import { agentleak } from './agentleak';
import { atif } from './atif/importer';
import { byRecord } from './by-record';
import { chat } from './chat/importer';
import { claims } from './claims';
import { claudeCode } from './claude-code/importer';
import { codex } from './codex/importer';
import type { FORMATS } from './formats';
import { isGap } from './gaps';
import { hoplens } from './hoplens';
import type { Importer, Part } from './importer';
import { inspect } from './inspect/importer';
import { masdrift } from './masdrift/importer';
import { openaiAgents } from './openai-agents/importer';
import { opencode } from './opencode/importer';
import { langfuse } from './platforms/langfuse';
import { langsmith } from './platforms/langsmith';
import { otel } from './spans/importer';
import { judgeBatches, verdicts } from './verdicts';
import { whoAndWhen } from './who-and-when';
import { labels, policies } from './work';

const BY_RECORD = [
  hoplens,
  masdrift,
  agentleak,
  agentdojo,
  adk,
  openaiAgents,
  langfuse,
  langsmith,
  otel,
  atif,
  whoAndWhen,
  labels,
  verdicts,
  policies,
  claims,
];

/** The first that recognises a file reads it. */
export const IMPORTERS: readonly Importer[] = [
  judgeBatches,
  claudeCode,
  codex,
  opencode,
  inspect,
  chat(BY_RECORD),
  ...byRecord(BY_RECORD),
];

export const formatsOfTraces = (): typeof FORMATS =>
  IMPORTERS.flatMap(({ format, about }) => (about ? { format, ...about } : []));

export function importerOf(format: string): Importer | undefined {
  return IMPORTERS.find((importer) => importer.format === format);
}

/** Whether a part makes runs by itself, unlike a report or a task. */
export function makesRuns(part: Part): boolean {
  const importer = importerOf(part.format);
  return importer !== undefined && !isGap(part) && (importer.makesRuns?.(part.kind) ?? true);
}

/** Whether a part's run may have more in other records of the same file. */
export function isPieceOfRun(part: Part): boolean {
  return makesRuns(part) && !importerOf(part.format)?.isWholeRun?.(part.kind);
}

/** The shared parts that join these traces into conversations. Hoplens 0.1.0 stored spans without them. */
export function linksOfParts(parts: readonly Part[]): Part[] {
  return IMPORTERS.flatMap(
    ({ format, linksOf }) => linksOf?.(parts.filter((part) => part.format === format)) ?? [],
  );
}
