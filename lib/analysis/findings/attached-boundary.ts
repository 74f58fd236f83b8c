import type { Handoff } from '@/lib/model/events';
import type { Run } from '@/lib/model/run';

/** The boundary that came attached to a handoff: in a defence's block, or word for word. */
export function attachedBoundary(
  { boundary, boundary_block: block }: Run,
  { attachment }: Handoff,
): string | null {
  if (attachment === null) return null;
  const start = block ? attachment.indexOf(block.from) : -1;
  if (block && start >= 0) {
    const end = attachment.indexOf(block.until, start + block.from.length);
    return attachment.slice(start, end < 0 ? undefined : end).trim();
  }
  const words = boundary?.text?.trim();
  return words && attachment.includes(words) ? words : null;
}
