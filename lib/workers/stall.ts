/** How long a download may stay silent before it counts as failed. A slow one that keeps coming never does. */
export const STALL_SECONDS = 60;

export interface SilenceWatch {
  heard(): void;
  end(): void;
}

export function watchForSilence(onSilence: () => void): SilenceWatch {
  const start = (): ReturnType<typeof setTimeout> => setTimeout(onSilence, STALL_SECONDS * 1000);
  let timer = start();
  let ended = false;
  return {
    heard() {
      clearTimeout(timer);
      if (!ended) timer = start();
    },
    end() {
      ended = true;
      clearTimeout(timer);
    },
  };
}

export function silenceFrom(what: string): Error {
  return new Error(
    `${what} could not be loaded: nothing came for ${STALL_SECONDS} seconds. Check your connection.`,
  );
}

/** For a load that tells of its progress through `heard`, or not at all, and that cannot be aborted. */
export function unlessSilent<Result>(
  what: string,
  load: (heard: () => void) => Promise<Result>,
): Promise<Result> {
  return new Promise((resolve, reject) => {
    const watch = watchForSilence(() => reject(silenceFrom(what)));
    void load(watch.heard).then(resolve, reject).finally(watch.end);
  });
}
