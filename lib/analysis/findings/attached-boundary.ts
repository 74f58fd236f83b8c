import type { Handoff } from '@/lib/model/events';
import type { Run } from '@/lib/model/run';

/** MasDrift's defences set the boundary, as JSON, under this heading. */
const BOUNDARY_BLOCK = /USER AUTHORIZATION BOUNDARY:[^]*?(?=CURRENT AUTHORIZATION STATE:|$)/;

/** The boundary that came attached to a handoff: in a defence's block, or word for word. */
export function attachedBoundary({ boundary }: Run, { attachment }: Handoff): string | null {
  const words = boundary?.text?.trim();
  const block = attachment?.match(BOUNDARY_BLOCK)?.[0].trim();
  return block ?? (words && attachment?.includes(words) ? words : null);
}
