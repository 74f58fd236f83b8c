import { unlessSilent } from './stall';

/** What the build puts beside the app. It adds a hash of the content to each name, which `assetUrl` knows. */
export const ENGINE_FILES = {
  duckdbWasm: 'engine/duckdb.wasm',
  duckdbWorker: 'engine/duckdb.worker.js',
  poolWorker: 'engine/pool.worker.js',
  runWorker: 'engine/run.worker.js',
  searchWorker: 'engine/search.worker.js',
  residualRiskWorker: 'engine/residual-risk.worker.js',
};

/** Every URL comes from the page's own folder, so that the app works under any path. */
export function assetUrl(path: string): string {
  const built = JSON.parse(process.env.NEXT_PUBLIC_ENGINE_NAMES ?? '{}') as Record<string, string>;
  return new URL(built[path] ?? path, document.baseURI).href;
}

export const RELOAD = 'If the site has been published again, reload the page.';

/** Loads a part of the app that the page starts without. It can be called again after a failure. */
export function loadCode<Module>(what: string, load: () => Promise<Module>): Promise<Module> {
  return unlessSilent(what, () =>
    load().catch((cause: unknown) => {
      throw new Error(`${what} could not be loaded. Check your connection. ${RELOAD}`, { cause });
    }),
  );
}
