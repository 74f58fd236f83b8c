import { wordsOfAnswer } from '@/lib/formats/claude-code/words';
import { recordsIn, stringOf } from '@/lib/formats/payload';
import type { Said } from './thread';

/** What the user picked or wrote in answer to one of the model's questions. */
export function wordsOfAnswers(question: unknown, answers: unknown, options: unknown): Said[] {
  const offered = recordsIn(options).map(({ label, description }) => ({
    label: stringOf(label) ?? '',
    description: stringOf(description) ?? '',
  }));
  return (Array.isArray(answers) ? answers : [])
    .flatMap((answer) => stringOf(answer)?.replace(/^user_note: /, '') ?? [])
    .flatMap((answer) => wordsOfAnswer(stringOf(question) ?? '', answer, offered))
    .filter((words) => words.type === 'message');
}
