import fc from 'fast-check';
import { expect } from 'vitest';

/** HOPLENS_FUZZ=50 tries fifty times as many inputs, from a new seed. */
const TIMES = Number(process.env.HOPLENS_FUZZ ?? 0);

export function fuzz<Input>(numRuns: number, inputs: fc.Arbitrary<Input>, check: (input: Input) => unknown) {
  const property = fc.asyncProperty(inputs, async (input) => void (await check(input)));
  // The time limit catches an input that is awaited for ever. A busy loop runs into the test's own.
  return fc.assert(property, {
    numRuns,
    timeout: 60_000,
    ...(TIMES > 0 && { numRuns: numRuns * TIMES, seed: Date.now() }),
  });
}

/** The words of an engine or a library that stumbled, which tell a user nothing. */
const STUMBLE =
  /Cannot (read|convert|destructure|use)|is not (a function|iterable)|call stack|Invalid (\w+ )+length|Invalid time value|"code": /;

export function expectClear(message: string) {
  expect(message).toMatch(/\w/);
  expect(message).not.toMatch(STUMBLE);
}

/** The job gives a result, or throws an error that was written for a reader. */
export async function expectResultOrClearError(job: () => unknown) {
  try {
    await job();
  } catch (error) {
    expect(error).not.toBeInstanceOf(TypeError);
    expect(error).not.toBeInstanceOf(RangeError);
    expectClear((error as Error).message);
  }
}

export const awkwardText = fc.oneof(
  fc.constantFrom(
    '',
    ' ',
    '__proto__',
    'constructor',
    'toString',
    '\0',
    '\ud800',
    "'",
    '"',
    '\\',
    '{',
    '[]',
    '-1',
    '1e999',
    '1.5',
  ),
  fc.string({ unit: 'binary', maxLength: 6 }),
);

const awkwardValue = fc.oneof(
  awkwardText,
  fc.constantFrom(null, true, 0, -1, 0.5, 2 ** 31, 1e308, -1e308, [], {}, [null], [[]], [{}]),
  fc.jsonValue({ maxDepth: 2 }),
);

// Unlike fc.nat, it has no liking for the first and last few.
const anyPlace = fc.noBias(fc.nat());

function slotsIn(value: unknown): [Record<string, unknown>, string][] {
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) => [[value, key], ...slotsIn(inner)]);
}

/** The JSON with a few of its values removed, replaced, or copied from elsewhere in it. Most still get past the first check. */
export function altered<Json>(sample: Json): fc.Arbitrary<Json> {
  const kind = fc.constantFrom('remove', 'replace', 'copy', 'same type', 'same type', 'same key');
  const edit = fc.record({ kind, at: anyPlace, from: anyPlace, value: awkwardValue, text: awkwardText });
  return fc.array(edit, { minLength: 1, maxLength: 3 }).map((edits) => {
    const copy = JSON.parse(JSON.stringify(sample));
    for (const { kind, at, from, value, text } of edits) {
      const slots = slotsIn(copy);
      if (slots.length === 0) break;
      const [holder, key] = slots[at % slots.length]!;
      const sources = kind === 'same key' ? slots.filter(([, other]) => other === key) : slots;
      const [source, sourceKey] = sources[from % sources.length]!;
      const sameType = { string: text, number: [-1, 0, 0.5, 2 ** 31, 1e308, -1e308][from % 6] }[
        typeof holder[key]
      ];
      if (kind === 'remove' && Array.isArray(holder)) holder.splice(Number(key), 1);
      else if (kind === 'remove') Reflect.deleteProperty(holder, key);
      else if (kind === 'same type') holder[key] = sameType ?? null;
      else holder[key] = structuredClone(kind === 'replace' ? value : source[sourceKey]);
    }
    return copy;
  });
}

/** The bytes with a few stretches overwritten, dropped or added, or cut short. */
export function damaged(sample: Uint8Array): fc.Arbitrary<Uint8Array<ArrayBuffer>> {
  const added = fc.oneof(
    fc.uint8Array({ maxLength: 4 }),
    fc
      .constantFrom(...'"\\,;\t\r\n{}[]:-.%\0', '\xff\xff\xff\xff', 'NaN')
      .map((text) => Buffer.from(text, 'latin1')),
  );
  const edit = fc.tuple(anyPlace, added, fc.constantFrom(null, null, null, 0, 1, 40, Infinity));
  return fc.array(edit, { minLength: 1, maxLength: 3 }).map((edits) =>
    edits.reduce((bytes, [place, piece, dropped]) => {
      const at = place % (bytes.length + 1);
      return new Uint8Array(
        Buffer.concat([bytes.subarray(0, at), piece, bytes.subarray(at + (dropped ?? piece.length))]),
      );
    }, new Uint8Array(sample)),
  );
}
