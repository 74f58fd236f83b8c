import type { Command, Option } from 'commander';
import { createProgram } from '@/cli/program';
import { FINDINGS, type FindingKind } from '@/lib/analysis/findings/catalogue';
import { columnsOf, TABLE_NAMES, TABLES } from '@/lib/sql/facts/schema';

const SUBJECTS: Record<FindingKind, string> = {
  deputy: 'A deputy',
  judge: 'A judge',
  run: 'A run',
  import: 'The files',
};

const code = (text: string): string => `\`${text}\``;

function markdownTable(header: string[], rows: string[][]): string {
  const line = (cells: string[]): string =>
    `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |\n`;
  return line(header) + `|${'---|'.repeat(header.length)}\n` + rows.map(line).join('');
}

function usageOf({ flags, argChoices }: Option): string {
  return flags.replace(/<(.+)>/, (_, value: string) => argChoices?.join('|') ?? value);
}

function commandRow(command: Command): string[] {
  const paths = command.registeredArguments.map(({ required }) => (required ? 'PATH…' : '[PATH…]'));
  const required = command.options.filter(({ mandatory }) => mandatory).map(usageOf);
  const optional = command.options.filter(({ mandatory }) => !mandatory).map(usageOf);
  return [
    code([command.name(), ...paths, ...required].join(' ')),
    command.description().replace(/^./, (first) => first.toUpperCase()),
    optional.map(code).join(', '),
  ];
}

const SECTIONS: Record<string, () => string> = {
  commands: () =>
    markdownTable(['Command', 'Use it to', 'Options'], createProgram().commands.map(commandRow)),
  tables: () =>
    markdownTable(
      ['Table', 'Holds', 'Further columns'],
      TABLE_NAMES.map((table) => {
        const [, ...names] = columnsOf(table).map(([name]) => name);
        return [code(table), TABLES[table].about, code(names.join(', '))];
      }),
    ),
  findings: () =>
    Object.entries(SUBJECTS)
      .map(([kind, subject]) =>
        markdownTable(
          [subject, 'Finding'],
          Object.entries(FINDINGS)
            .filter(([, finding]) => finding.kind === kind)
            .map(([name, { title }]) => [code(name), title]),
        ),
      )
      .join('\n'),
};

/** Fills what stands between `<!-- NAME -->` and `<!-- /NAME -->` in a page, from the code that declares it. */
export function withReference(page: string): string {
  return Object.entries(SECTIONS).reduce(
    (text, [name, write]) =>
      text.replace(new RegExp(`(?<=<!-- ${name} -->\n)[^]*?(?=<!-- /${name} -->)`), () => `\n${write()}\n`),
    page,
  );
}
