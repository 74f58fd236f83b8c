import { ALL_PASSES, PASSES, type PassName } from './passes';

/** Text that the tokens below would misread, and functions that reach a table without naming it. */
const OPAQUE =
  /--|\/\*|[$\\]|'\s*\n\s*'|\b(?:query(?:_table)?|histogram\w*|(?:duckdb|pragma|json|pg|sqlite)_\w+|information_schema)\b/;
const TOKEN = /'(?:[^']|'')*'|"(?:[^"]|"")*"|[\w\u0080-\uffff]+|\S/g;
const READS_UNNAMED_COLUMNS = new Set(
  '* # columns natural pivot unpivot pivot_wider pivot_longer'.split(' '),
);
const CLAUSES = new Set(
  'where group order having limit qualify join left inner anti semi cross on using union except ) ;'.split(
    ' ',
  ),
);

/**
 * The passes that must have seen every run before this SQL gives a whole answer, in order. In doubt, a pass counts as needed.
 */
export function passesFor(sql: string): PassName[] {
  const text = sql.toLowerCase().replace(/\s/g, (space) => (space === '\n' ? space : ' '));
  if (OPAQUE.test(text) || /[\u200b-\u200d\u2060]/.test(text)) return [...ALL_PASSES];
  const tokens = text.replace(/\bcount ?\( ?\* ?\)/g, 'count()').match(TOKEN) ?? [];
  // A table can be named in either kind of quotes.
  const names = tokens.map((token) => /^['"](\w+)['"]$/.exec(token)?.[1] ?? token);
  const named = new Set(names);
  const last = ALL_PASSES.findLastIndex((pass) => {
    const { tables, columns = {} } = PASSES[pass];
    return (
      tables.some((table) => named.has(table)) ||
      Object.entries<readonly string[]>(columns).some(
        ([table, own]) =>
          named.has(table) &&
          (own.some((column) => named.has(column)) || !isReadByName(table, tokens, names)),
      )
    );
  });
  return ALL_PASSES.slice(0, last + 1);
}

/** Whether a table stands only in `SELECT … FROM|JOIN table [alias]` and before a dot, so that no column is read unnamed. */
function isReadByName(table: string, tokens: readonly string[], names: readonly string[]): boolean {
  if (tokens.some((token) => READS_UNNAMED_COLUMNS.has(token))) return false;
  const rowNames = new Set([table]);
  const declarations = new Set<number>();
  /** The clause at each depth of brackets. */
  const clauses = [''];
  for (const [at, token] of tokens.entries()) {
    const depth = clauses.length - 1;
    if (token === '(') clauses.push('');
    else if (token === ')') clauses.pop();
    else if (token === 'select') clauses[depth] = token;
    else if (/^(union|except|intersect|;)$/.test(token)) clauses[depth] = '';
    else if (token === 'from' && tokens[at - 1] !== 'distinct') {
      // Without a SELECT before it, FROM selects every column.
      if (clauses[depth] !== 'select') return false;
      clauses[depth] = token;
    } else if (token === 'as' && clauses[depth] === 'select') declarations.add(at + 1);
    else if (names[at] === table && clauses[depth] === 'from' && isSource(tokens, at)) {
      declarations.add(at);
      const alias = at + (tokens[at + 1] === 'as' ? 2 : 1);
      if (CLAUSES.has(tokens[alias] ?? ';')) continue;
      // Brackets after an alias rename columns by position.
      if (tokens[alias + 1] === '(') return false;
      declarations.add(alias);
      rowNames.add(names[alias] as string);
    }
  }
  return names.every((name, at) => !rowNames.has(name) || declarations.has(at) || tokens[at + 1] === '.');
}

function isSource(tokens: readonly string[], at: number): boolean {
  return tokens[at - 1] === 'join' || (tokens[at - 1] === 'from' && tokens[at - 2] !== 'distinct');
}
