import { shown } from '@/lib/text/visible';

const LONGEST_CELL = 500;

export function cellText(value: unknown): string {
  if (value === null) return 'NULL';
  return shown(Array.isArray(value) ? JSON.stringify(value) : String(value), LONGEST_CELL);
}
