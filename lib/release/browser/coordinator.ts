import type { Engine } from '@/lib/sql/engine/engine';
import { loadFacts, replaceRuns } from '@/lib/sql/engine/load';
import { inTurn } from '@/lib/tasks/in-turn';
import { loadCode } from './assets';
import { withLibrary } from './client';
import type { Release } from './releases';
import { workStamps } from './work';

interface Session {
  engine: Engine;
  /** The version of the release that the tables hold. */
  holds: string | null;
  /** The user's work that the tables reflect: its version, and the stamp of each run's. */
  work: { version: string | null; stamps: Map<string, string> };
}

let session: Session | null = null;
const enqueue = inTurn();
let lastTicket = 0;
/** A failure to fill the tables also answers the jobs then waiting, which would each meet it again in turn. */
let setback: { version: string; upTo: number; error: unknown } | null = null;

/**
 * The one way to this tab's DuckDB. Jobs run in order, each on the tables of its own release, so a
 * switch or an import can never mix two releases in one answer. A job that is no longer wanted is skipped.
 */
export function withTables<Result>(
  release: Release,
  job: (engine: Engine) => Promise<Result>,
  signal?: AbortSignal,
): Promise<Result> {
  const ticket = ++lastTicket;
  return enqueue(async () => {
    signal?.throwIfAborted();
    if (setback?.version === release.version && ticket <= setback.upTo) throw setback.error;
    try {
      const engine = await engineFor(release);
      signal?.throwIfAborted();
      return await job(engine);
    } catch (error) {
      // After a fatal error DuckDB lives on but answers nothing. Ending it lets the next job start another.
      await session?.engine.execute('SELECT 1').catch(session.engine.close);
      throw error;
    }
  });
}

async function engineFor(release: Release): Promise<Engine> {
  try {
    const current = await openSession();
    await bringUpToDate(current, release);
    return current.engine;
  } catch (error) {
    setback = { version: release.version, upTo: lastTicket, error };
    throw error;
  }
}

/** Like `withTables`, but aborting ends DuckDB, which is the only sure way to stop a query. The next job restarts it. */
export function withTablesCancellable<Result>(
  release: Release,
  job: (engine: Engine) => Promise<Result>,
  signal: AbortSignal,
): Promise<Result> {
  const cancellable = (engine: Engine): Promise<Result> => {
    signal.addEventListener('abort', engine.close);
    return job(engine).finally(() => signal.removeEventListener('abort', engine.close));
  };
  return withTables(release, cancellable, signal);
}

/** Starts DuckDB ahead of the first query. If it cannot start, that query will say so. */
export function warmUp(): void {
  enqueue(openSession).catch(() => undefined);
}

async function openSession(): Promise<Session> {
  const { openWasmEngine } = await loadCode('The database', () => import('@/lib/sql/engine/wasm'));
  return (session ??= { engine: openWasmEngine(() => (session = null)), holds: null, work: noWork() });
}

async function bringUpToDate(current: Session, release: Release): Promise<void> {
  const { engine, holds } = current;
  if (holds === release.version && current.work.version === release.workVersion) return;
  // Should a step fail, the next job starts from scratch.
  current.holds = null;
  if (holds !== release.version) {
    const { packed, stored } = await withLibrary((library) => library.readFacts(release));
    await (release.packed ? loadFacts(engine, packed, stored) : loadFacts(engine, stored));
    current.work = noWork();
  }
  const [applied, stamps] = [current.work.stamps, await workStamps(engine, release)];
  const changed = [...new Set([...stamps.keys(), ...applied.keys()])].filter(
    (id) => stamps.get(id) !== applied.get(id),
  );
  if (changed.length > 0)
    await replaceRuns(engine, await withLibrary((library) => library.readWorkFacts(release, changed)));
  current.work = { version: release.workVersion, stamps };
  current.holds = release.version;
}

function noWork(): Session['work'] {
  return { version: null, stamps: new Map() };
}
