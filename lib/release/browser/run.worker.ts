import { expose } from 'comlink';
import type { Run } from '@/lib/model/run';
import { readRun } from './library';
import { type Piece, takeApart } from './pieces';
import type { ReleaseAddress } from './shelf';

/** Sends a run's long lists ahead, and returns the rest of it. */
async function sendRun(
  address: ReleaseAddress,
  id: string,
  send: (piece: Piece) => unknown,
): Promise<Run | null> {
  const { rest, pieces } = takeApart(await readRun(address, id));
  for (const piece of pieces) await send(piece);
  return rest;
}

export type SendRun = typeof sendRun;

expose(sendRun);
