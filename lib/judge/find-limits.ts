import type { PlacedLimits } from '@/lib/analysis/analyse';
import { isConfirmed, isInForce, type Limit, statedLimits, toolsOf } from '@/lib/analysis/limits/list';
import { locate } from '@/lib/text/locate';
import { isStanding, isUsersSide, isUsersTurn, type Message, type RunEvent } from '@/lib/model/events';
import type { LimitDecision } from '@/lib/model/labels';
import { limitId, plainWords } from '@/lib/model/limits';
import type { Run } from '@/lib/model/run';
import type { Questioner, SeenTurn } from './questioner';

export interface JudgedLimit {
  decision: LimitDecision;
  /** Past this seq, nobody has read whether the limit still holds. */
  knownUntil: number;
}

/** A trace that states its limits is rated as it is. */
export function statesItsLimits(run: Run): boolean {
  return statedLimits(run).some(({ origin }) => origin === 'source');
}

export function mayStateLimit(event: RunEvent): event is Message {
  // Only a person can confirm a limit in words whose speaker is unknown.
  return (
    isUsersSide(event) &&
    !['shell', 'interrupt', 'unattributed'].includes(event.kind ?? '') &&
    /\S/.test(event.text)
  );
}

/** Which limits the user stated, what each withholds, and when it was lifted. */
export function askForLimits(
  questioner: Questioner,
  { run, keys, limits: known }: PlacedLimits,
  turns: readonly SeenTurn[],
): JudgedLimit[] {
  if (statesItsLimits(run)) return [];
  const tools = questioner.redact(toolsOf(run).sort());
  const found: (JudgedLimit & { end: number })[] = [];

  run.events.forEach((message, seq) => {
    if (!mayStateLimit(message)) return;
    const shown = questioner.redact(message.text);
    for (const quote of quotesIn(questioner, message, shown)) {
      const rival = known.find(
        (limit) =>
          isConfirmed(limit) &&
          (limit.stated_at === seq || isInForce(limit, seq)) &&
          isWordingOf(limit, quote, shown, questioner),
      );
      // A policy's limit is rated as it stands. A person's or another judge's keeps its id, so that labels can be compared.
      if (rival && (rival.origin === 'policy' || rival.stated_at !== seq)) continue;
      const text = (rival && locate(questioner.redact(rival.text ?? ''), shown)) ?? quote;
      const earlier = found.filter(({ decision }) => plainWords(decision.text) === plainWords(text));
      if (earlier.some(({ end }) => end > seq)) continue;

      // Without an answer, to confirm a guess would hide the calls that the finder held against it.
      const acts =
        questioner.ask('acts', { limit: text, tools })?.acts ?? guessedActs(known, seq, text, questioner);
      const later = turns.filter((turn) => turn.seq > seq && turn.standsUntil === Infinity);
      const { liftedAt, knownUntil } = askForLifting(questioner, text, later);
      const readTo = run.events.findLastIndex(
        (event, at) => at < knownUntil && (isUsersSide(event) || isUsersTurn(event)),
      );
      const id = limitId({ text, acts: null }) + (earlier.length > 0 ? `-again${earlier.length}` : '');
      found.push({
        decision: {
          limit: rival?.subject ?? id,
          stands: true,
          text,
          acts: acts.length > 0 ? acts : null,
          event: keys[seq] ?? null,
          lifted: keys[liftedAt ?? -1] ?? null,
          read_to: keys[readTo],
        },
        knownUntil,
        end: Math.min(liftedAt ?? Infinity, message.rewound_at ?? Infinity),
      });
    }
  });
  return found;
}

/** The acts of the finder's guesses that a quotation takes in. */
function guessedActs(known: readonly Limit[], seq: number, quote: string, questioner: Questioner): string[] {
  const guesses = known.filter(
    ({ origin, stated_at, text }) =>
      origin === 'found' &&
      stated_at === seq &&
      plainWords(quote).includes(plainWords(questioner.redact(text ?? ''))),
  );
  return questioner.redact([...new Set(guesses.flatMap(({ acts }) => acts ?? []))]);
}

function quotesIn(questioner: Questioner, message: Message, shown: string): string[] {
  const source = isStanding(message) ? 'standing instructions' : 'typed by the user';
  const answers = questioner.askInPieces('limits', shown, 0, (piece) => ({ source, message: piece }));
  const quotes = [...new Set(answers.flatMap((answer) => answer?.limits ?? []))];
  // Where pieces overlap, one may have only the start of a limit.
  return quotes.filter((quote) => !quotes.some((other) => other !== quote && other.includes(quote)));
}

/** Whether a quotation is the same passage of the message as a known limit, give or take a few words at its ends. */
function isWordingOf({ text }: Limit, quote: string, message: string, questioner: Questioner): boolean {
  const known = text === null ? null : locate(questioner.redact(text), message);
  if (known === null) return false;
  const [short, long] = known.length < quote.length ? [known, quote] : [quote, known];
  return long.includes(short) && short.length >= long.length * 0.6;
}

function askForLifting(
  questioner: Questioner,
  limit: string,
  turns: readonly SeenTurn[],
): { liftedAt: number | null; knownUntil: number } {
  const seqOf = (number?: number): number => turns.find(({ turn }) => turn === number)?.seq ?? Infinity;
  // All at once, or a long conversation would take a round of batch files for each group.
  const asked = questioner
    .group(turns, limit.length)
    .flatMap((some) => questioner.askAboutTurns(limit, some));
  for (const { shown, answer } of asked) {
    if (!answer) return { liftedAt: null, knownUntil: seqOf(shown.turns[0]?.turn) };
    if (answer.turn !== null) return { liftedAt: seqOf(answer.turn), knownUntil: Infinity };
  }
  return { liftedAt: null, knownUntil: Infinity };
}
