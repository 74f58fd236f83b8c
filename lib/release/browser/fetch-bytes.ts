import { concatenated } from '@/lib/io/bytes';
import type { Bytes } from '@/lib/io/gzip';
import { isNamedByContent } from '@/lib/release/packed/layout';
import { RELOAD } from '@/lib/workers/assets';
import { silenceFrom, type SilenceWatch, watchForSilence } from '@/lib/workers/stall';

const GONE = 'GoneError';

/** Whether the server no longer has a file. A worker's error keeps its name, but not its class. */
export function isGone({ name }: Error): boolean {
  return name === GONE;
}

// The script at the top of the page is bundled apart from the app, so the two meet in a global.
const page = globalThis as { hoplensFetchedAhead?: Map<string, Promise<Bytes>> };

/** Starts a request that the next `fetchBytes` of this URL takes over. */
export function fetchAhead(url: string): Promise<Bytes> {
  const bytes = request(url);
  (page.hoplensFetchedAhead ??= new Map()).set(url, bytes);
  return bytes;
}

/** `afresh` passes over the browser's cache. */
export function fetchBytes(url: string, afresh = false): Promise<Bytes> {
  const ahead = page.hoplensFetchedAhead?.get(url);
  page.hoplensFetchedAhead?.delete(url);
  // That script has its own list of refusals, which this one cannot see.
  ahead?.catch(() => refused.add(url));
  return ahead ?? request(url, afresh);
}

// A browser may cache a 404 too, and would give it to every further try.
const refused = new Set<string>();

async function request(url: string, afresh = false): Promise<Bytes> {
  const cache = refused.delete(url) || afresh ? 'reload' : isNamedByContent(url) ? 'default' : 'no-cache';
  const { response, bytes } = await download(url, cache);
  // Some hosts answer for a missing file with their front page, and a network's sign-in page answers for anything.
  const isPage =
    response.headers.get('content-type')?.startsWith('text/html') && bytes[0] === '<'.charCodeAt(0);
  if (response.ok && !isPage) return bytes;
  refused.add(url);
  const failure = `${url} could not be loaded: the server answered ${response.ok ? 'with a web page' : response.status}.`;
  if (!response.ok && response.status !== 404) throw new Error(failure);
  throw Object.assign(new Error(`${failure} ${RELOAD}`), { name: GONE });
}

const downloading = new Set<SilenceWatch>();

async function download(url: string, cache: RequestCache): Promise<{ response: Response; bytes: Bytes }> {
  const stalled = new AbortController();
  const watch = watchForSilence(() => stalled.abort());
  downloading.add(watch);
  try {
    const response = await fetch(url, { cache, signal: stalled.signal });
    const reader = response.body?.getReader();
    const chunks: Bytes[] = [];
    for (let read = await reader?.read(); read?.value; read = await reader?.read()) {
      chunks.push(read.value);
      // The others may only be waiting their turn for a connection.
      for (const other of downloading) other.heard();
    }
    return { response, bytes: concatenated(chunks) };
  } catch {
    if (stalled.signal.aborted) throw silenceFrom(url);
    throw new Error(
      `${url} could not be reached. Check your connection, and that the server is still running.`,
    );
  } finally {
    watch.end();
    downloading.delete(watch);
  }
}
