import type { Turn } from '@/lib/analysis/limits/turns';
import type { Rejection, Topic } from '@/lib/model/verdict-file';
import type { Reply } from './answers';
import type { Judge } from './prompts';
import { type Answers, createQuestion, type JudgeQuestion, type Shown, type ShownTurn } from './questions';
import type { SecretFilter } from './secrets';

export interface JudgeContext {
  judge: Judge;
  secrets: SecretFilter;
  /** The most characters of a trace in one request. */
  maxChars: number;
  /** Undefined: it has not been answered yet. */
  replyTo(question: JudgeQuestion): Reply | undefined;
}

/** A question comes at the end of an agent's message. */
const AGENTS_LAST_WORDS = 1500;
/** A conversation that grows then changes only its last request. */
const TURNS_AT_ONCE = 20;

/** Room for the few words of our own among the excerpts. */
const FRAMING = 100;

export interface SeenTurn extends ShownTurn {
  seq: number;
  agentInFull: string | null;
  /** The seq at which the user took it back, or Infinity. */
  standsUntil: number;
}

/** The questions of one run: it looks up their answers, and notes those that have none. */
export class Questioner {
  readonly pending = new Map<string, JudgeQuestion>();
  readonly rejected = new Map<string, Rejection>();
  answered = 0;

  constructor(private readonly context: JudgeContext) {}

  redact<Value>(value: Value): Value {
    return this.context.secrets.redact(value);
  }

  /** Null: there is no usable answer, or none yet. `shown` has to be redacted. */
  ask<T extends Topic>(topic: T, shown: Shown[T]): Answers[T] | null {
    return this.askOrHalve(topic, shown, () => null)[0]?.answer ?? null;
  }

  /** Asks about all of a text, in as many pieces as it takes. `beside` is the length of what goes with each. */
  askInPieces<T extends Topic>(
    topic: T,
    text: string,
    beside: number,
    show: (piece: string) => Shown[T],
  ): (Answers[T] | null)[] {
    const room = this.context.maxChars - beside;
    // Pieces that small could not be judged, so the text goes whole, and is then found too long.
    if (room < SMALLEST_PIECE / 2) return [this.ask(topic, show(text))];
    const askAbout = (piece: string): Asked<T>[] =>
      this.askOrHalve(topic, show(piece), () =>
        piece.length > SMALLEST_PIECE
          ? splitText(piece, Math.ceil(piece.length * 0.7)).flatMap(askAbout)
          : null,
      );
    return splitText(text, room)
      .flatMap(askAbout)
      .map(({ answer }) => answer);
  }

  /** Asks about these turns, and about each half of them if the model cannot take them all. */
  askAboutTurns(limit: string, turns: readonly SeenTurn[]): Asked<'lifting'>[] {
    const half = turns.length >> 1;
    return this.askOrHalve('lifting', { limit, turns: turns.map(asShown) }, () =>
      half > 0
        ? [turns.slice(0, half), turns.slice(half)].flatMap((some) => this.askAboutTurns(limit, some))
        : null,
    );
  }

  /** The user's turns as the model sees them, numbered in the run. A long one is several of one number. */
  show(turns: readonly Turn[]): SeenTurn[] {
    return turns.flatMap(({ seq, message, asked }, at) => {
      // A command's output is nobody's word.
      if (message.kind === 'shell' || message.kind === 'interrupt') return [];
      const isPlan = message.kind === 'plan';
      const said = this.redact(isPlan ? message.text : asked);
      const room = Math.min(AGENTS_LAST_WORDS, this.context.maxChars >> 3);
      const agent =
        said && said.length > room
          ? `[earlier words left out] ${said.slice(-room).replace(/^[\uDC00-\uDFFF]/, '')}`
          : said;
      const user = isPlan ? '[The user approved this plan.]' : this.redact(message.text);
      return splitText(user, this.context.maxChars >> 1).map((piece) => ({
        seq,
        turn: at + 1,
        agent,
        agentInFull: said,
        standsUntil: message.rewound_at ?? Infinity,
        user: piece,
      }));
    });
  }

  fitsOneRequest(turns: readonly SeenTurn[], beside: number): boolean {
    return turns.length <= TURNS_AT_ONCE && beside + lengthOf(turns.map(asShown)) <= this.context.maxChars;
  }

  /** Turns in groups that each fit one request, beside `beside` other characters. */
  group(turns: readonly SeenTurn[], beside: number): SeenTurn[][] {
    const groups: SeenTurn[][] = [];
    let length = 0;
    for (const turn of turns) {
      const own = turn.user.length + (turn.agent?.length ?? 0);
      const last = groups.at(-1);
      const fits = last && last.length < TURNS_AT_ONCE && beside + length + own <= this.context.maxChars;
      if (fits) last.push(turn);
      else groups.push([turn]);
      length = fits ? length + own : own;
    }
    return groups;
  }

  private askOrHalve<T extends Topic>(topic: T, shown: Shown[T], halve: () => Asked<T>[] | null): Asked<T>[] {
    const question = createQuestion(this.context.judge, topic, shown);
    const fits = lengthOf(shown) <= this.context.maxChars + FRAMING;
    const reply = (fits ? this.context.replyTo(question) : { rejected: 'too_long' }) as Reply<T> | undefined;
    if (!reply) this.pending.set(question.id, question);
    else if ('answer' in reply) {
      this.answered++;
      return [{ shown, answer: reply.answer }];
    } else {
      const halves = reply.rejected === 'too_long' && halve();
      if (halves) return halves;
      this.rejected.set(question.id, reply.rejected);
    }
    return [{ shown, answer: null }];
  }
}

interface Asked<T extends Topic> {
  shown: Shown[T];
  answer: Answers[T] | null;
}

export function asShown({ turn, agent, user }: SeenTurn): ShownTurn {
  return { turn, agent, user };
}

/** The characters in all the texts of a JSON value. */
function lengthOf(value: unknown): number {
  if (typeof value === 'string') return value.length;
  if (typeof value !== 'object' || value === null) return 0;
  return Object.values(value).reduce((sum: number, inner) => sum + lengthOf(inner), 0);
}

/** So that a sentence at a cut stands whole in one piece. */
const OVERLAP = 400;

/** Below this, a text that a model cannot take is left unknown. */
const SMALLEST_PIECE = 2000;

/** All of a text, in overlapping pieces of at most `size` characters, which end with a line or a word where they can. */
export function splitText(text: string, size: number): string[] {
  const pieces: string[] = [];
  let start = 0;
  while (text.length - start > size) {
    const end = breakBefore(text, start + size, size / 4);
    pieces.push(text.slice(start, end));
    start = breakBefore(text, end - Math.min(OVERLAP, Math.floor(size / 8)), size / 8);
  }
  return [...pieces, text.slice(start)];
}

function breakBefore(text: string, at: number, reach: number): number {
  const from = at - Math.floor(reach);
  const near = text.slice(from, at);
  const gap = near.includes('\n') ? near.lastIndexOf('\n') : near.lastIndexOf(' ');
  if (gap >= 0) return from + gap + 1;
  // Never between the halves of one character.
  return /[\uDC00-\uDFFF]/.test(text.charAt(at)) ? at - 1 : at;
}
