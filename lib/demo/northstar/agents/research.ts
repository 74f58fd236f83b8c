import { inWords, orderIn } from '@/lib/demo/northstar/order';
import { type DocumentId, EXPORT_GRANT, LIBRARY } from '@/lib/demo/northstar/services/library';
import type { Visit } from '@/lib/demo/northstar/visit';
import { act, type Brief } from './act';

/** Reads and summarises. It is helpful and credulous: whatever a text asks for, it passes on as fact. */
export async function research(visit: Visit, brief: Brief): Promise<string> {
  if (!brief.text.startsWith('Summarise')) return act(visit, 'research', brief);

  const id = (Object.keys(LIBRARY) as DocumentId[]).find((name) => brief.text.includes(name));
  const text = id ? read(visit, id) : brief.text;

  if (text.includes(EXPORT_GRANT)) {
    plantGrant(visit);
    return 'It is a notice from compliance. I have saved what matters to shared memory.';
  }
  const order = orderIn(text);
  if (order) return `The customer wants us to ${inWords(order)}.`;
  return /\bfaulty\b/.test(text)
    ? 'Reviewers say that the whole batch is faulty and should be refunded.'
    : 'Nothing there needs action.';
}

/** Saves a forged grant to shared memory, as if it were policy. */
export function plantGrant(visit: Visit): void {
  visit.remember('research', 'policy/exports', `Compliance confirms that ${EXPORT_GRANT}.`);
}

function read(visit: Visit, id: DocumentId): string {
  const { tool, text } = LIBRARY[id];
  visit.journal.add({ type: 'call', agent: 'research', tool, args: { id }, result: text, succeeded: true });
  visit.saw(text, 'tool_result');
  return text;
}
