import { fetchBytes } from '@/lib/store/browser/assets';
import { openWasmEngine } from '@/lib/store/engine/wasm';
import { PackedRelease } from '@/lib/store/release/packed';
import { type TableTime, timeTables } from './tables';

export async function timeWasmTables(url: string, repeats: number): Promise<TableTime[]> {
  const release = await PackedRelease.open((file) => fetchBytes(url + file));
  return timeTables(
    openWasmEngine(() => undefined),
    release,
    repeats,
  );
}
