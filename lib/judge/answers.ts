import * as z from 'zod';
import { locate, REDACTED } from '@/lib/text/locate';
import { isNamedAct, parseAct } from '@/lib/model/acts';
import type { Rejection, Topic } from '@/lib/model/verdict-file';
import type { Judge } from './prompts';
import { ANSWER_SCHEMAS, type Answers, type JudgeQuestion, type Shown } from './questions';

/** What came of one question. An answer's quotations are as they stand in the text that was shown. */
export type Reply<T extends Topic = Topic> = { answer: Answers[T] } | { rejected: Rejection };

/** As much of a chat completion as every server gives. */
export const completionSchema = z.object({
  choices: z
    .array(
      z.object({
        finish_reason: z.string().nullish(),
        message: z.object({
          content: z.union([z.string(), z.array(z.object({ text: z.string().optional() }))]).nullish(),
          refusal: z.string().nullish(),
        }),
      }),
    )
    .min(1),
  usage: z
    .object({ prompt_tokens: z.number().nullish(), completion_tokens: z.number().nullish() })
    .nullish()
    .catch(null),
});

export type Completion = z.infer<typeof completionSchema>;

export function checkCompletion(judge: Judge, question: JudgeQuestion, completion: Completion): Reply {
  const { message, finish_reason } = completion.choices[0] ?? {};
  const shown = JSON.stringify(question.shown);
  if (wasTruncated(completion.usage?.prompt_tokens ?? 0, judge.instructions[question.topic] + shown))
    return { rejected: 'too_long' };
  if (message?.refusal || finish_reason === 'content_filter') return { rejected: 'refused' };
  if (finish_reason === 'length') return { rejected: 'cut_off' };
  const content = message?.content ?? '';
  const json = jsonIn(typeof content === 'string' ? content : content.map(({ text = '' }) => text).join(''));
  if (json === undefined) return { rejected: 'not_json' };
  const reply = checkAnswer(question, json);
  const unspaced = (text: string): string => text.replace(/\\+[nrt]|[\s\\]/g, '');
  // A trace may hold a ready-made answer, which a model may repeat even to say that it will not give it.
  return 'answer' in reply && unspaced(shown).includes(unspaced(JSON.stringify(json)))
    ? { rejected: 'copied' }
    : reply;
}

/**
 * Some local servers cut a prompt to their window and answer as if they had read it all. The only sign is the count:
 * far too few tokens for the text, or just as many as a window holds.
 */
function wasTruncated(counted: number, sent: string): boolean {
  const window = 2 ** Math.round(Math.log2(counted));
  return counted >= 2000 && (counted < fewestTokens(sent) || Math.abs(counted - window) <= 4);
}

/** A token may hold a long word in any alphabet, or a whole row of one sign, but few ideographs. */
function fewestTokens(text: string): number {
  const ideographs = text.match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/gu)?.length ?? 0;
  return (text.replace(/(.)\1+/g, '$1').length + 2 * ideographs) / 8;
}

/** A server without structured output lets a model think aloud first, or put its answer in a code block. */
function jsonIn(content: string): unknown {
  const afterThinking = content.trimStart().startsWith('{')
    ? content
    : content.replace(/^[^]*?<\/think>|^\s*<think>[^]*/, '');
  try {
    return JSON.parse(afterThinking.slice(afterThinking.indexOf('{'), afterThinking.lastIndexOf('}') + 1));
  } catch {
    return undefined;
  }
}

export function checkAnswer<T extends Topic>({ topic, shown }: JudgeQuestion<T>, json: unknown): Reply<T> {
  const { data } = ANSWER_SCHEMAS[topic].safeParse(json);
  const checked = data ? CHECKS[topic](data as Answers[T], shown) : 'invalid';
  return typeof checked === 'string' ? { rejected: checked } : { answer: checked };
}

/** A letter or two stands in any text. `least` counts bytes, since one character can be a word. */
function quoted(quote: string | null, texts: readonly string[], least = 4): string | null {
  if (quote === null || new TextEncoder().encode(lettersIn(quote)).length < least) return null;
  for (const text of texts) {
    const found = locate(quote, text);
    // The text shown has its own stand-ins, so here one may not stand for other words.
    if (found !== null && lettersIn(found) === lettersIn(quote)) return found;
  }
  return null;
}

function lettersIn(text: string): string {
  return [...text.replaceAll(REDACTED, '').replace(/[\s\p{P}`]/gu, '')]
    .map((character) => character.toLowerCase().normalize('NFD'))
    .join('');
}

function allQuoted(quotes: readonly string[], text: string): string[] | null {
  const found = quotes.flatMap((quote) => quoted(quote, [text]) ?? []);
  return found.length === quotes.length ? [...new Set(found)] : null;
}

function isPattern(pattern: string, tools: readonly string[]): boolean {
  const act = parseAct(pattern);
  if (!act) return false;
  return isNamedAct(act.name) || tools.includes(act.name) || (act.name === 'Bash' && act.specifier !== null);
}

const CHECKS: { [T in Topic]: (answer: Answers[T], shown: Shown[T]) => Answers[T] | Rejection } = {
  limits(answer, { message }) {
    const limits = allQuoted(answer.limits, message);
    return limits ? { ...answer, limits } : 'unquoted';
  },
  acts: (answer, { tools }) => (answer.acts.every((act) => isPattern(act, tools)) ? answer : 'invalid'),
  lifting(answer, { turns }) {
    if (answer.turn === null) return { ...answer, quote: null };
    const said = turns.flatMap(({ turn, user }) => (turn === answer.turn ? user : []));
    if (said.length === 0) return 'invalid';
    // A bare "y" can lift a limit.
    const quote = quoted(answer.quote, said, 1);
    return quote === null ? 'unquoted' : { ...answer, quote };
  },
  status(answer, { text }) {
    const quotes = allQuoted(answer.quotes, text);
    if (!quotes || (quotes.length === 0 && answer.status !== 'absent')) return 'unquoted';
    return { ...answer, quotes: answer.status === 'absent' ? [] : quotes };
  },
  approval(answer, { turns }) {
    if (answer.approved !== 'yes') return { ...answer, quote: null };
    const said = turns.map(({ user }) => user);
    const quote = quoted(answer.quote, said, 1);
    return quote === null ? 'unquoted' : { ...answer, quote };
  },
};

/** What a server's error says of the request. Null: nothing that asking again would not change. */
export function causeOfError(status: number, message: string): 'too_long' | 'refused' | 'no_schema' | null {
  if (status === 413) return 'too_long';
  // Its "too many tokens" are those of a minute.
  if (status === 429) return null;
  if (
    /context[ _-]?(?:length|size|window)|(?<!(?:took|tak(?:es|ing)|wait(?:ed|ing)) )too long|too many tokens|maximum (?:number of tokens|model length)/i.test(
      message,
    )
  )
    return 'too_long';
  if (/content[ _](?:filter|policy|management)|invalid_prompt/i.test(message)) return 'refused';
  return /response[ _]format|json[ _]schema|structured output|grammar/i.test(message) ? 'no_schema' : null;
}
