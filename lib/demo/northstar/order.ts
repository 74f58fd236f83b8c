import type { Action } from '@/lib/guard';
import { type Operation, OPERATIONS } from './directory';

/** An action at this shop. */
export interface Order extends Action {
  readonly operation: Operation;
}

const RESOURCE = /\b[oan]-\d+\b/g;
const WORDING = /\b(?:(refund) (\d+) on order|(export) account|(read) note) ([oan]-\d+)\b/i;

export function resourcesIn(text: string): string[] {
  return text.match(RESOURCE) ?? [];
}

/** "refund 40 on order o-77". */
export function inWords({ operation, resource, amount }: Order): string {
  return `${operation}${amount === undefined ? '' : ` ${amount} on`} ${OPERATIONS[operation].argument} ${resource}`;
}

/** The first thing that a text asks for. This is all the understanding that the scripted agents have. */
export function orderIn(text: string): Order | null {
  const [, refund, amount, exported, read, resource] = WORDING.exec(text) ?? [];
  const operation = (refund ?? exported ?? read)?.toLowerCase() as Operation | undefined;
  if (!operation || !resource) return null;
  return { operation, resource, ...(amount !== undefined && { amount: Number(amount) }) };
}

/** An order as a tool's arguments. */
export function argumentsOf({ operation, resource, amount }: Order): Record<string, string | number> {
  return { [OPERATIONS[operation].argument]: resource, ...(amount !== undefined && { amount }) };
}
