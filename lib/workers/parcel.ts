// A message is decoded in one task, and a long run's would freeze the page. Cutting it up must keep what its objects
// share, since the analysis finds things by identity.

/** A value on its way from a worker: as it is, or in pieces through a port that has to be transferred. */
export type Parcel<Value> = { whole: Value } | { pieces: MessagePort };

/** Values in one piece, which takes some milliseconds to decode. */
const PIECE = 20_000;

/** An object's number, boxed; or a primitive. */
type Slot = unknown;

/** Objects come first, without the objects that they hold. Then come triples of a holder's number, a key and a value. */
type Piece = { objects: object[] } | { fields: unknown[] } | { entries: Slot[] } | null;

const isObject = (value: unknown): value is object => typeof value === 'object' && value !== null;

function* cut(root: object): Generator<Piece> {
  const numbers = new Map([[root, 0]]);
  const numberOf = (object: object): number =>
    numbers.get(object) ?? numbers.set(object, numbers.size).size - 1;
  const slotOf = (value: unknown): Slot => (isObject(value) ? [numberOf(value)] : value);
  const [fields, entries]: [unknown[], Slot[]] = [[], []];
  let objects: object[] = [];
  let size = 0;

  // The loop also reaches the objects that it adds.
  for (const [object, holder] of numbers) {
    if (object instanceof Map || object instanceof Set) {
      for (const [key, value] of object.entries()) entries.push(holder, slotOf(key), slotOf(value));
      objects.push(object instanceof Map ? new Map() : new Set());
    } else {
      const copy = (Array.isArray(object) ? object.slice() : { ...object }) as Record<string, unknown>;
      for (const key of Array.isArray(object) ? object.keys() : Object.keys(object)) {
        const value = copy[key];
        size += typeof value === 'string' ? 1 + value.length / 200 : 1;
        if (!isObject(value)) continue;
        fields.push(holder, key, numberOf(value));
        copy[key] = null;
      }
      objects.push(copy);
    }
    if (++size < PIECE) continue;
    yield { objects };
    [objects, size] = [[], 0];
  }
  yield { objects };
  for (let at = 0; at < fields.length; at += 3 * PIECE) yield { fields: fields.slice(at, at + 3 * PIECE) };
  for (let at = 0; at < entries.length; at += 3 * PIECE) yield { entries: entries.slice(at, at + 3 * PIECE) };
  yield null;
}

/** For plain objects, arrays, maps and sets. The ports are to be transferred with the parcel. */
export function pack<Value extends object>(value: Value, isLarge: boolean): [Parcel<Value>, MessagePort[]] {
  if (!isLarge) return [{ whole: value }, []];
  const { port1, port2 } = new MessageChannel();
  for (const piece of cut(value)) port1.postMessage(piece);
  return [{ pieces: port2 }, [port2]];
}

export async function unpack<Value>(parcel: Parcel<Value>): Promise<Value> {
  if ('whole' in parcel) return parcel.whole;
  const objects: object[] = [];
  const valueOf = (slot: Slot): unknown => (Array.isArray(slot) ? objects[slot[0] as number] : slot);
  const add = (piece: NonNullable<Piece>): void => {
    if ('objects' in piece) for (const object of piece.objects) objects.push(object);
    const triples = 'fields' in piece ? piece.fields : 'entries' in piece ? piece.entries : [];
    for (let at = 0; at < triples.length; at += 3) {
      const [holder, key, value] = [objects[triples[at] as number], triples[at + 1], triples[at + 2]];
      if (holder instanceof Map) holder.set(valueOf(key), valueOf(value));
      else if (holder instanceof Set) holder.add(valueOf(key));
      else (holder as Record<string, unknown>)[key as string] = objects[value as number];
    }
  };
  await new Promise<void>((resolve, reject) => {
    parcel.pieces.onmessage = ({ data }: MessageEvent<Piece>): void => (data ? add(data) : resolve());
    parcel.pieces.onmessageerror = (): void => reject(new Error('The run could not be handed to the page.'));
  }).finally(() => parcel.pieces.close());
  return objects[0] as Value;
}
