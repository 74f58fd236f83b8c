export interface Leaf {
  /** The key at the top, and the nearest one. Both are empty for a value that stands under none. */
  argument: string;
  key: string;
  text: string;
}

/** Every string and number inside a value, in order, however deeply nested. */
export function leavesOf(root: unknown): Leaf[] {
  const leaves: Leaf[] = [];
  const pending = [{ argument: '', key: '', value: root }];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { argument, key, value } = next;
    if (typeof value === 'string' || typeof value === 'number') {
      leaves.push({ argument, key, text: String(value) });
    } else if (typeof value === 'object' && value !== null) {
      for (const [name, child] of Object.entries(value).reverse()) {
        const nearest = Array.isArray(value) ? key : name;
        pending.push({ argument: argument || nearest, key: nearest, value: child });
      }
    }
  }
  return leaves;
}
