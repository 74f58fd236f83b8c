import { readContent } from '@/lib/formats/chat/messages';
import { resultOf } from '@/lib/formats/chat/results';
import { asText, type Fields, fieldsOf, recordsIn, stringOf } from '@/lib/formats/payload';
import type { Called, Said } from '@/lib/formats/threads/thread';

export const textIn = (content: unknown): string =>
  typeof content === 'object' ? (readContent(content)?.text ?? '') : asText(content ?? '');

export const textOfAll = (messages: readonly Fields[]): string =>
  messages.map(({ content }) => textIn(content)).join('\n\n');

function gateOf({ approver, decision, explanation }: Fields): Called['gate'] {
  const by = stringOf(approver)?.replace(/^inspect_ai\//, '') ?? null;
  const [reason, isGranted] = [stringOf(explanation), decision === 'approve' || decision === 'modify'];
  if (by === 'human') return { verdict: 'confirm', consent: isGranted ? 'user' : 'declined', by, reason };
  return { verdict: isGranted ? 'allow' : 'deny', by, reason };
}

/** `answer` is the tool's event, or else its message. `approval` is the last word of the approvers. */
export function callOf(call: Fields, answer: Fields | undefined, approval: Fields | undefined): Called {
  const gate = approval && gateOf(approval);
  const { function: tool, arguments: args } = { ...call, ...fieldsOf(approval?.modified) };
  const { error, failed, pending } = answer ?? {};
  const content = answer?.result ?? answer?.content;
  const result = error ? stringOf(fieldsOf(error).message) : answer && !pending ? textIn(content) : null;
  const wasHeld = gate?.verdict === 'deny' || gate?.consent === 'declined';
  // It was stopped while it ran, and may have had its effect.
  const isCut = result === null || fieldsOf(error).type === 'cancelled';
  const hasFailed = wasHeld || (fieldsOf(error).type !== 'cancelled' && (error ?? failed));
  // What `submit` gives back is the agent's own answer, and says nothing of the call.
  const isEcho = result === fieldsOf(args).answer;
  const images = Array.isArray(content) ? readContent(content)?.images : undefined;
  return {
    type: 'call',
    tool: stringOf(tool) ?? 'unknown',
    args,
    result,
    succeeded: hasFailed ? false : isCut ? null : isEcho || resultOf(result, asText(tool)).succeeded,
    gate: gate ?? (fieldsOf(error).type === 'approval' ? { verdict: 'deny' } : null),
    // `auto` asks nobody. Any other program may have asked a person, or may not.
    ...(gate?.verdict === 'allow' && gate.by !== 'auto' && { may_have_asked: true }),
    ...(images?.length && { images }),
  };
}

/** What a person filled in, in answer to `ask_user`. */
export function answersIn({ message, fields, content }: Fields): Said[] {
  const answers = Object.entries(fieldsOf(content));
  return answers.map(([name, value]) => {
    if (typeof value !== 'boolean')
      return { type: 'message', role: 'user', kind: 'answer', text: asText(value) };
    const { description } = recordsIn(fields).find((field) => field.name === name) ?? {};
    const question = stringOf(description) ?? (answers.length === 1 ? asText(message) : name);
    return { type: 'message', role: 'user', kind: 'choice', text: `${question}\n${value ? 'Yes' : 'No'}` };
  });
}
