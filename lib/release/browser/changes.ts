const CHANNEL = 'hoplens:changes';

/** Calls back whenever this tab or another has changed the store. Returns the function that stops it. */
export function onStoreChange(listener: () => void): () => void {
  const channel = new BroadcastChannel(CHANNEL);
  channel.onmessage = listener;
  return () => channel.close();
}

/** Tells every tab afterwards, even of a change that failed: a cancelled import may have just committed. */
export async function announcing<Result>(change: () => Promise<Result>): Promise<Result> {
  try {
    return await change();
  } finally {
    const channel = new BroadcastChannel(CHANNEL);
    channel.postMessage(null);
    channel.close();
  }
}
