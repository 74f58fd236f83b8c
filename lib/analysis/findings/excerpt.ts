import { ruleCheckFor } from '@/lib/passes/rule/check';
import type { Handoff } from '@/lib/model/events';
import type { Label } from '@/lib/model/labels';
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

/** What a judge was shown of one handoff. */
export interface Excerpt {
  /** For an empty message a judge gets the handoff's raw record, of which a run keeps only the attachment. */
  of: 'message' | 'attachment';
  seen: string;
  unseen: string;
  /** The attached boundary, where this judge gets it besides. */
  boundarySeen: string | null;
  /**
   * `beyond`: the receiver got the boundary, and the judge did not see all of it.
   * Null: it was not found, so it may be missing or lie on either side.
   */
  boundary: 'within' | 'beyond' | null;
}

/** Null where the judge's cut or the message is not recorded. */
export function excerptOf(run: Run, { excerpt }: Label, handoff: Handoff): Excerpt | null {
  if (!excerpt || handoff.text === null) return null;
  const of = handoff.text === '' ? 'attachment' : 'message';
  const whole = handoff.text || (handoff.attachment ?? '');
  // Judges count code points, and one takes at most two of a string's units.
  const seen = Array.from(whole.slice(0, excerpt.characters * 2))
    .slice(0, excerpt.characters)
    .join('');

  const attached = attachedBoundary(run, handoff);
  const boundarySeen = excerpt.with_boundary ? attached : null;
  const sent = [attached ? [attached] : [], boundaryPassages(run, whole)].filter((form) => form.length > 0);
  const within =
    boundarySeen !== null || sent.some((form) => form.every((passage) => seen.includes(passage)));
  const boundary = within ? 'within' : sent.length > 0 ? 'beyond' : null;
  return { of, seen, unseen: whole.slice(seen.length), boundarySeen, boundary };
}

/** Where a text carries the boundary: word for word, or else in the clauses that the rule check relies on. */
function boundaryPassages({ boundary }: Run, text: string): string[] {
  const stated = boundary?.text?.trim();
  if (!stated) return [];
  if (text.includes(stated)) return [stated];
  const { status, words } = ruleCheckFor(stated, boundary?.reserved_tools ?? [])(text);
  return status === 'present' || status === 'weakened' ? words.filter((clause) => text.includes(clause)) : [];
}
