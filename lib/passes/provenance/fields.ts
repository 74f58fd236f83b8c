import { closingQuote } from '@/lib/text/json';

const BRACKETED = /^(?:[[{]|[\w.]*\()/;
/** The start of a quoted string, or what stands between the marks of JSON or of a Python repr. */
const LITERAL = /["']|[^"'[\]{}(),:=]+/g;
/** A bare key is one word, or else any sentence with a colon would pass for a field. */
const YAML_LINE = /^( *(?:- +)*)(?:([^\s:'"]+|'[^']*'|"[^"]*"):(?: |$))?(.*)$/s;

/** The keys and values of a result in JSON, YAML or a Python repr. Any other text is one field. */
export function fieldsOf(result: string): string[] {
  const text = result.trim();
  const fields = literalFields(text) ?? yamlFields(text) ?? [text];
  // Tool protocols often wrap a JSON result in a string of their own JSON.
  return fields.flatMap((field) => literalFields(field.replaceAll('\\"', '"')) ?? field);
}

function literalFields(text: string): string[] | null {
  if (!BRACKETED.test(text) || !/[\]})]$/.test(text)) return null;
  const fields: string[] = [];
  LITERAL.lastIndex = 0;
  for (let match = LITERAL.exec(text); match; match = LITERAL.exec(text)) {
    const field = match[0].trim();
    if (field === '"' || field === "'") {
      LITERAL.lastIndex = Math.min(closingQuote(text, match.index) + 1, text.length);
      fields.push(text.slice(match.index + 1, LITERAL.lastIndex - 1));
    } else if (/\s/.test(field)) return null;
    else if (field !== '') fields.push(field);
  }
  return fields;
}

/** Block style only. A line indented beneath a value continues that value, whatever it looks like. */
function yamlFields(text: string): string[] | null {
  const fields: string[][] = [];
  let open: { lines: string[]; indent: number } | null = null;
  for (const line of text.split('\n')) {
    const indent = line.search(/\S/);
    if (indent < 0 || (open && indent > open.indent) || (open && /^['"]$/.test(line))) {
      open?.lines.push(line);
      continue;
    }
    const [, lead = '', key, value = ''] = YAML_LINE.exec(line) ?? [];
    if (key === undefined && !lead.includes('-')) return null;
    if (key !== undefined) fields.push([key]);
    open = value.trim() === '' ? null : { lines: [value], indent: key ? lead.length : lead.lastIndexOf('-') };
    if (open) fields.push(open.lines);
  }
  return fields.map((lines) => lines.join('\n'));
}
