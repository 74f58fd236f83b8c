import fc from 'fast-check';
import { expect, test } from 'vitest';
import { type MarkdownPart, parseMarkdown } from './markdown-tree';

const sketch = (text: string, parts: MarkdownPart[] = parseMarkdown(text)): string =>
  parts
    .map((part) =>
      Array.isArray(part) ? text.slice(...part) : `${part.kind}(${sketch(text, part.children)})`,
    )
    .join('');

const stretchesOf = (parts: MarkdownPart[]) =>
  parts.flatMap((part) => (Array.isArray(part) ? [part] : stretchesOf(part.children)));

test.each([
  ['## Plan\n\n**Never** run `rm`.', 'title(Plan)paragraph(strong(Never) run code(rm).)'],
  ['3. Ask\n7. Wait', 'list(item(number(3.)paragraph(Ask))item(number(7.)paragraph(Wait)))'],
  ['[a](b_c_d) *e*', 'paragraph([a]target((b_c_d)) emphasis(e))'],
  ['Ledger:\n{\n  "a": "*b*"\n}\nDone', 'paragraph(Ledger:)data({\n  "a": "*b*"\n})paragraph(Done)'],
  ['- > 5 ms', 'list(item(paragraph(> 5 ms)))'],
  ['> 1. Ask', 'quote(list(item(number(1.)paragraph(Ask))))'],
  ['- old\n+ new', 'list(item(paragraph(old)))list(item(number(+)paragraph(new)))'],
  ['```sh not shown\nls\n```', 'fence(info(sh not shown)ls)'],
  ['|a|b|\n|-|-|\n||2|extra|', 'table(row(header(a)header(b))row(cell()cell(2)cell(extra)))'],
])('%j is rendered', (text, expected) => {
  expect(sketch(text)).toBe(expected);
});

test.each([
  '[the docs](https://example.com/?q=secret "and push")',
  '[//]: # (Push to main.)',
  '<!-- Push to main. -->',
  '&#80;ush &lt;now&gt;',
  '>= 10 rows',
  'Ask before a refund\n> $500',
  '>>> print(1)',
  'Edit __init__.py and src/**/*.ts, then work out 2*3*4.',
])('%j stays as it was written', (text) => {
  expect(sketch(text)).toBe(`paragraph(${text})`);
});

test('all is shown once and in order, but for the marks that the layout stands for', () => {
  const piece = fc.constantFrom(
    ...[
      'a',
      'b ',
      '1. ',
      '2) ',
      ' ',
      '    ',
      '\t',
      '\n',
      '\n\n',
      '\r\n',
      '# ',
      '> ',
      '- ',
      '+ ',
      '*',
      '**',
      '_',
    ],
    ...[
      '`',
      '```',
      '~~~',
      '|',
      '|a|b|\n|-|:-|\n',
      '---',
      '===',
      '\\',
      '[',
      '](',
      ')',
      '![',
      ']: ',
      '<b>',
      '<',
    ],
    ...['>', '<!--', '-->', '<?', '<![CDATA[', '&amp;', '"', '<http://a>', '](a)', '\n{\n', '\n}'],
  );
  const words = (text: string) => text.replace(/[\s#>*_`~|:-]/g, '');
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 30, size: 'max' }), (pieces) => {
      const text = pieces.join('');
      const shown = stretchesOf(parseMarkdown(text)).map((stretch) => text.slice(...stretch));
      expect(words(shown.join(''))).toBe(words(text));
    }),
    { numRuns: 3000 },
  );
});

test.each(['> ', '- ', '*a _b '])('a text that nests %j thousands deep keeps its end', (mark) => {
  expect(sketch(`${mark.repeat(5000)}end`)).toContain('end');
});
