import { readContent } from '@/lib/formats/chat/messages';
import { fieldsOf, recordsIn, stringOf } from '@/lib/formats/payload';
import { notice, type Said, type ThreadStep } from '@/lib/formats/threads/thread';
import type { Line } from './rollout';

/** What Codex puts in the user's role, and whose it is. */
const INJECTED: [RegExp, Said['kind']][] = [
  [/^(?:# AGENTS\.md instructions|<user_instructions>)/, 'instruction_file'],
  [/^<skill>/, 'instructions'],
  [/^<turn_aborted>/, 'interrupt'],
  [/^<user_shell_command>/, 'shell'],
  [/^(?:<[a-z]+_[\w ="-]+>|Warning: |Another language model started to solve)/, undefined],
];

/** Stands around a picture. */
const IMAGE_TAG = /^<\/?image\b[^>]*>$/;

/** An editor sends what is open in it ahead of the user's words. */
const REQUEST = /^(# (?:Context from my IDE|Files mentioned by)[^]*?)## My request(?: for Codex)?:([^]*)$/;

export const textsIn = (content: unknown): string[] =>
  (typeof content === 'string' ? [{ text: content }] : recordsIn(content)).flatMap(
    ({ text }) => stringOf(text)?.trim() || [],
  );

export const imagesIn = (content: unknown): ThreadStep['images'] => {
  const images = readContent(content)?.images;
  return images?.length ? images : undefined;
};

/** The content of a turn that was typed, if the line is the event for one. */
export function typedIn({ type, payload }: Line): Record<string, unknown>[] | null {
  if (type !== 'event_msg') return null;
  const item = fieldsOf(payload.item);
  if (item.type === 'UserMessage') return recordsIn(item.content);
  // Early versions gave their own context such an event too, with another kind.
  if (payload.type !== 'user_message' || (payload.kind ?? 'plain') !== 'plain') return null;
  const images = Array.isArray(payload.images) ? payload.images : [];
  return [{ text: payload.message }, ...images.map((image_url: unknown) => ({ type: 'image', image_url }))];
}

export function wordsOfTyped(text: string): Said[] {
  const [, context, request = text] = REQUEST.exec(text) ?? [];
  return [
    ...(context ? [notice(context.trim())] : []),
    { type: 'message', role: 'user', text: request.trim() },
  ];
}

/**
 * A message in the user's role, without what has an event of its own. `typed` are the texts of those events. Only in a
 * file that has none is plain text taken for the user's.
 */
export function wordsInUsersRole(content: unknown, typed: ReadonlySet<string>): Said[] {
  const texts = textsIn(content).filter((text) => !typed.has(text) && !IMAGE_TAG.test(text));
  const injected = texts.flatMap((text) => {
    const match = INJECTED.find(([pattern]) => pattern.test(text));
    return match ? notice(text, match[1]) : [];
  });
  const plain = texts.filter((text) => !injected.some((said) => said.text === text));
  if (plain.length === 0 || typed.has(plain.join(''))) return injected;
  return [
    ...injected,
    ...(typed.size > 0 ? plain.map((text) => notice(text)) : wordsOfTyped(plain.join('\n\n'))),
  ];
}
