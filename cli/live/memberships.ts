import type { Part } from '@/lib/formats/importer';

/** A family's key has no space, so it is never taken for a group's. */
const keysOf = ({ link }: Part): string[] => (link?.member ? [link.from, `group ${link.member.group}`] : []);

/** The shared parts that put traces into conversations. There are some for each run, so an update reads only those near it. */
export class Memberships {
  readonly all = new Set<Part>();
  private readonly byKey = new Map<string, Set<Part>>();

  /** Passes over parts of other kinds. */
  add(parts: readonly Part[]): void {
    for (const part of parts) {
      for (const key of keysOf(part)) {
        this.all.add(part);
        this.byKey.set(key, (this.byKey.get(key) ?? new Set()).add(part));
      }
    }
  }

  remove(parts: readonly Part[]): void {
    for (const part of parts) {
      this.all.delete(part);
      for (const key of keysOf(part)) this.byKey.get(key)?.delete(part);
    }
  }

  /** All that are joined, by any number of steps, to these families or to these parts, which may have been removed. */
  around(families: Iterable<string>, parts: readonly Part[]): Part[] {
    const keys = new Set([...families, ...parts.flatMap(keysOf)]);
    const found = new Set<Part>();
    // A set's iterator also visits what is added on the way.
    for (const key of keys) {
      for (const part of this.byKey.get(key) ?? []) {
        found.add(part);
        for (const other of keysOf(part)) keys.add(other);
      }
    }
    return [...found];
  }
}
