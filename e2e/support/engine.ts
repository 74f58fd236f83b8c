import { afterAll } from 'vitest';
import type { Engine } from '@/lib/sql/engine/engine';
import { loadFacts } from '@/lib/sql/engine/load';
import { openNativeEngine } from '@/lib/sql/engine/native';
import { codedRowsOf } from '@/lib/sql/facts/coded-rows';
import { type Facts, mergeFacts } from '@/lib/sql/facts/encode';
import type { Finding, Run } from '@/lib/model/run';

/** A real DuckDB for one test file. */
export async function testEngine() {
  const engine = await openNativeEngine();
  afterAll(() => engine.close());
  return engine;
}

export const load = async (engine: Engine, runs: Run[]) => loadFacts(engine, await factsOf(runs));

export async function factsOf(runs: readonly Run[], unmatched: readonly Finding[] = []): Promise<Facts> {
  return mergeFacts([await codedRowsOf(runs, unmatched)]);
}
