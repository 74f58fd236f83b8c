import type { DropTarget } from '@/lib/release/browser/destination';
import { LOCAL_PREFIX } from '@/lib/release/packed/naming';

/**
 * Where a drop goes that waited for another: after it, into the local release that it may just have started.
 * A packed release is never followed, since by its id alone it would pass for a local one and take any run.
 */
export function queuedTarget(earlierId: string | null, open: DropTarget | null): DropTarget | null {
  return earlierId?.startsWith(LOCAL_PREFIX) ? { id: earlierId, packed: null } : open;
}
