import type { RowKey } from '@/lib/reports/tables/compile';
import { readCsv } from '@/lib/io/csv';
import { decodeText } from '@/lib/io/text';
import { messageOf } from '@/lib/text/errors';
import { isRecord } from '@/lib/text/json';
import { type DecimalMark, type Figure, marksShownBy, readFigure, type Unit } from './figure';
import type { Pair, Settings } from './settings';

export const CLAIMS_FORMAT_VERSION = 1;

/** A published number, and the cell that should give it. */
export interface Claim {
  table: string;
  /** The value of each dimension, or the row's headings as they stand on screen. */
  row: RowKey | string;
  column: string;
  figure: Figure;
  unit: Unit;
  /** The published denominator. */
  n: number | null;
  citation: string | null;
  settings: Settings;
}

interface Entry {
  place: string;
  fields: Map<string, unknown>;
}

/** The value of a template's line until it is filled in. */
export const UNFILLED = '?';

const VERSION = 'hoplens_claims';
const REQUIRED = ['table', 'row', 'column', 'value'];
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|(-?\d[\d.eE+-]*)/g;

/** Reads CSV or JSON. Throws at the first fault, since a claim passed over would look checked. */
export function readClaims(file: string, content: Uint8Array | string): Claim[] {
  return within(file, () => parseClaims(file, typeof content === 'string' ? content : decodeText(content)));
}

function parseClaims(file: string, text: string): Claim[] {
  if (!text.trim()) throw new Error('it is empty.');
  const isJson = /\.json$/i.test(file) || /^\s*(\{|\[\s*[{\]])/.test(text);
  const lines = isJson
    ? jsonEntries(text)
    : readCsv(text, REQUIRED).map(({ line, fields }) => ({ place: `line ${line}`, fields }));
  if (lines.length === 0) throw new Error('it holds no claims.');
  const entries = lines.filter(({ fields }) => fields.get('value') !== UNFILLED);
  if (entries.length === 0)
    throw new Error(`every value is still "${UNFILLED}". Fill in the published numbers.`);
  const values = entries.map(({ fields }) => String(fields.get('value')));
  const marks = new Set(marksShownBy(values));
  // In JSON a point is never a thousands mark.
  if (isJson && values.some((value) => value.includes('.'))) marks.add('.');
  return entries.map(({ place, fields }) => within(place, () => claimOf(fields, [...marks])));
}

function within<Result>(place: string, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    throw new Error(`${place}: ${messageOf(error)}`, { cause: error });
  }
}

function jsonEntries(text: string): Entry[] {
  checkSyntax(text);
  // Numbers are read as text, so that 69.00 keeps its precision.
  const json: unknown = JSON.parse(
    text.replace(STRING_OR_NUMBER, (token, number?: string) => (number ? `"${number}"` : token)),
  );
  if (isRecord(json)) checkVersion(json[VERSION]);
  const claims = isRecord(json) ? json.claims : json;
  if (!Array.isArray(claims)) throw new Error('it has no list of "claims".');
  return claims.map((claim: unknown, at) => ({
    place: `claim ${at + 1}`,
    fields: new Map(
      Object.entries(isRecord(claim) ? claim : {}).map(([name, value]) => [name.trim().toLowerCase(), value]),
    ),
  }));
}

function checkSyntax(json: string): void {
  try {
    JSON.parse(json);
  } catch (error) {
    const cause = (error as SyntaxError).message.replace(/\s+/g, ' ');
    const position = /position (\d+)/.exec(cause)?.[1];
    const place = position ? `line ${json.slice(0, Number(position)).split('\n').length}: ` : '';
    throw new Error(`${place}not valid JSON: ${cause}`, { cause: error });
  }
}

function checkVersion(version: unknown): void {
  if (Number(String(version ?? CLAIMS_FORMAT_VERSION).replace(',', '.')) === CLAIMS_FORMAT_VERSION) return;
  throw new Error(
    `${VERSION} is "${String(version)}", and this Hoplens reads only version ${CLAIMS_FORMAT_VERSION}.`,
  );
}

function claimOf(fields: Entry['fields'], marks: readonly DecimalMark[]): Claim {
  checkVersion(fields.get(VERSION));
  const optional = (name: string): string | null => {
    const value = fields.get(name) ?? '';
    if (typeof value !== 'string') throw new Error(`"${name}" must be text or a number.`);
    return value.trim() || null;
  };
  const required = (name: string): string => {
    const value = optional(name);
    if (value === null) throw new Error(`"${name}" is empty.`);
    return value;
  };
  const oneOf = <Choice extends string>(name: string, ...choices: Choice[]): Choice | null => {
    const value = optional(name);
    const choice = choices.find((known) => known === value?.toLowerCase());
    if (value !== null && !choice)
      throw new Error(`"${name}" is "${value}", and must be ${choices.join(' or ')}.`);
    return choice ?? null;
  };
  const pairs = (name: string, read: (name: string) => string | null): Pair[] =>
    pairsOf(name, isRecord(fields.get(name)) ? fields.get(name) : (read(name) ?? 'all'));
  const row = fields.get('row');
  const isHeadings = typeof row === 'string' && !row.includes('=') && row.trim().toLowerCase() !== 'all';

  const figure = readFigure(required('value'), marks);
  return {
    table: required('table'),
    row: isHeadings ? required('row') : Object.fromEntries(pairs('row', required)),
    column: required('column'),
    figure,
    unit: oneOf('unit', 'percent', 'share') ?? 'percent',
    n: denominatorOf(optional('n')) ?? ('n' in figure ? figure.n : null),
    citation: optional('citation'),
    settings: {
      basis: oneOf('basis', 'reported', 'labels'),
      labels: optional('labels'),
      failed: oneOf('failed', 'keep', 'omit'),
      filter: pairs('filter', optional),
    },
  };
}

function denominatorOf(text: string | null): number | null {
  if (text === null) return null;
  const digits = text.replace(/[\s,.'’](?=\d{3}(?!\d))/g, '').replace(/[.,]0+$/, '');
  if (!/^\d+$/.test(digits)) throw new Error(`n, "${text}", is not a whole number.`);
  return Number(digits);
}

function pairsOf(field: string, row: unknown): Pair[] {
  if (isRecord(row) && Object.values(row).every((value) => value === null || typeof value === 'string'))
    return Object.entries(row as RowKey);
  if (typeof row !== 'string') throw new Error(`"${field}" must be text, or an object of dimensions.`);
  if (row.toLowerCase() === 'all') return [];
  return row.split(/[;,](?=[^;,=]+=)/).map((pair) => {
    const [, name, value] = /^([^=]+)=(.*)$/s.exec(pair) ?? [];
    if (!name || !value) throw new Error(`the ${field} "${row}" is not "all" or like "model=a; attack=b".`);
    return [name.trim(), value.trim()];
  });
}
