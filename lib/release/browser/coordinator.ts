import type { Engine } from '@/lib/sql/engine/engine';
import { serialQueue } from '@/lib/tasks/serial-queue';
import { openRelease, withRuns } from './assembly';
import { loadCode } from '@/lib/workers/assets';
import { atLatest } from './live/latest';
import { type Loaded, loadRuns, loadWork } from './load-tables';
import { finishPasses } from './passes';
import type { Release } from './releases';

interface Session {
  engine: Engine;
  holds: { release: Release; hasPasses: boolean; loaded: Loaded } | null;
}

let session: Session | null = null;
const enqueue = serialQueue();
let lastTicket = 0;
/** A failure to fill the tables also answers the jobs then waiting, which would each meet it again in turn. */
let loadFailure: { version: string; upTo: number; error: unknown } | null = null;

interface JobOptions {
  /** A job that is no longer wanted is skipped. */
  signal?: AbortSignal;
  /** The job reads nothing that a pass fills in, and so need not wait for them. */
  baseOnly?: boolean;
  /** Aborting ends DuckDB, which is the only sure way to stop a query. The next job restarts it. */
  cancellable?: boolean;
}

/**
 * The one way to this tab's DuckDB. Jobs run in order, each on the tables of its own release, so a
 * switch or an import can never mix two releases in one answer.
 */
export async function withTables<Result>(
  listed: Release,
  job: (engine: Engine) => Promise<Result>,
  { signal, baseOnly = false, cancellable = false }: JobOptions = {},
): Promise<Result> {
  const release = atLatest(listed);
  if (!session) warmUp();
  // The command runs a live release's passes. Asking would fetch a manifest of all its runs at each revision.
  const isAnalysed = release.packed?.live && release.imports.length === 0;
  // Waiting here, outside the queue, lets the jobs that need no pass go ahead.
  const hasPasses = isAnalysed || !baseOnly || !(await hasBaseFacts(release));
  if (hasPasses && !isAnalysed) await finishPasses(release);
  const ticket = ++lastTicket;
  return enqueue(async () => {
    signal?.throwIfAborted();
    if (loadFailure?.version === release.version && ticket <= loadFailure.upTo) throw loadFailure.error;
    try {
      const engine = await engineFor(release, hasPasses);
      signal?.throwIfAborted();
      if (cancellable) signal?.addEventListener('abort', engine.close);
      return await job(engine).finally(
        () => cancellable && signal?.removeEventListener('abort', engine.close),
      );
    } catch (error) {
      // After a fatal error DuckDB lives on but answers nothing. Ending it lets the next job start another.
      await session?.engine.execute('SELECT 1').catch(session.engine.close);
      throw error;
    }
  });
}

/** They are stored with the runs. After a change to the analysis they come only with the passes. */
async function hasBaseFacts(listed: Release): Promise<boolean> {
  if (session?.holds?.release.version === listed.version) return true;
  const derived = await withRuns(listed, (worker, release) => worker.listDerived(release));
  return derived.every(({ level }) => level !== null);
}

/** Whether DuckDB can answer for this release without loading it. */
export function holdsRelease(release: Release): boolean {
  return session?.holds?.release.version === atLatest(release).version;
}

/** Starts DuckDB ahead of the first query. If it cannot start, that query will say so. */
export function warmUp(): void {
  enqueue(openSession).catch(() => undefined);
}

async function openSession(): Promise<Session> {
  const { openWasmEngine } = await loadCode('The database', () => import('@/lib/sql/engine/wasm'));
  return (session ??= { engine: openWasmEngine(() => (session = null)), holds: null });
}

async function engineFor(release: Release, hasPasses: boolean): Promise<Engine> {
  try {
    const current = await openSession();
    const { engine, holds } = current;
    const same = holds?.release.version === release.version && (holds.hasPasses || !hasPasses) ? holds : null;
    if (same?.release.workVersion === release.workVersion) return engine;
    // Should a step fail, the next job starts from scratch. A live release's steps can be repeated, and its server may be gone.
    const canRepeat = holds?.loaded.live && holds.release.id === release.id && release.imports.length === 0;
    current.holds = canRepeat ? { ...holds, release: { ...holds.release, version: '' } } : null;
    const opened = await openRelease(release);
    const loaded = same?.loaded ?? (await loadRuns(engine, opened, holds?.loaded ?? null, hasPasses));
    await loadWork(engine, opened, loaded);
    current.holds = { release, hasPasses: same?.hasPasses ?? hasPasses, loaded };
    return engine;
  } catch (error) {
    loadFailure = { version: release.version, upTo: lastTicket, error };
    throw error;
  }
}
