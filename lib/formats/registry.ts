import { adk } from './adk/importer';
import { agentdojo } from './agentdojo/importer';
import { agentleak } from './agentleak';
import { byRecord } from './by-record';
import { claims } from './claims';
import { claudeCode } from './claude-code/importer';
import type { FORMATS } from './formats';
import { hoplens } from './hoplens';
import type { Importer, Part } from './importer';
import { labels } from './labels/importer';
import { masdrift } from './masdrift/importer';
import { openaiAgents } from './openai-agents/importer';
import { policies } from './policy';
import { otel } from './spans/importer';

/** The first that recognises a file reads it. */
export const IMPORTERS: readonly Importer[] = [
  claudeCode,
  ...byRecord([hoplens, masdrift, agentleak, agentdojo, adk, openaiAgents, otel, labels, policies, claims]),
];

export const formatsOfTraces = (): typeof FORMATS =>
  IMPORTERS.flatMap(({ format, about }) => (about ? { format, ...about } : []));

export function importerOf(format: string): Importer | undefined {
  return IMPORTERS.find((importer) => importer.format === format);
}

/** Whether a part makes runs by itself, unlike a report or a task. */
export function makesRuns(part: Part): boolean {
  const importer = importerOf(part.format);
  return importer !== undefined && (importer.makesRuns?.(part.kind) ?? true);
}
