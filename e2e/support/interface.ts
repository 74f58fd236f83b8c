import { readdirSync, readFileSync } from 'node:fs';
import ts from 'typescript';
import { createProgram } from '@/cli/program';
import { SCREENS, VIEWS } from '@/components/view/params';
import { FINDINGS } from '@/lib/analysis/findings/catalogue';
import { columnsOf, TABLE_NAMES } from '@/lib/sql/facts/schema';
import { FACETS } from '@/lib/sql/queries/facets';
import { LIMIT_FACETS } from '@/lib/sql/queries/limit-facets';

const MANUAL = readdirSync('docs')
  .filter((name) => name.endsWith('.md') && name !== 'architecture.md')
  .map((name) => readFileSync(`docs/${name}`, 'utf8'));

/** Whether a name stands in the code of some texts. */
function shownIn(texts: string[]) {
  const code = texts.flatMap((text) => text.match(/```[^]*?```|`[^`]+`/g) ?? []).join(' ');
  const words = new Set(code.match(/[\w-]+/g));
  return (name: string) => words.has(name);
}

const isShown = shownIn(MANUAL);

/** Exports, and their members and literal values. `docs/modules.test.ts` checks the types, by the manual's programs. */
function moduleLines(name: string) {
  const file = `lib/${name}/index.ts`;
  const program = ts.createProgram([file], { noLib: true, types: [], paths: { '@/*': ['./*'] } });
  const checker = program.getTypeChecker();
  const isShownHere = shownIn(MANUAL.filter((page) => page.includes(`hoplens/${name}`)));
  return checker
    .getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file)!)!)
    .flatMap((symbol) => {
      const type = checker.getDeclaredTypeOfSymbol(checker.getAliasedSymbol(symbol));
      const parts = type.isUnion()
        ? type.types.flatMap((one) => (one.isStringLiteral() ? one.value : []))
        : type.getProperties().map((member) => member.name);
      return [
        ...(isShownHere(symbol.name) ? [symbol.name] : []),
        ...parts.filter(isShownHere).map((part) => `${symbol.name}.${part}`),
      ].map((line) => `hoplens/${name} ${line}`);
    });
}

function commandLines() {
  return createProgram().commands.flatMap((command) =>
    command.options
      .filter(({ long, short }) => isShown(long!) || isShown(short!))
      .flatMap(({ long, short, mandatory, defaultValue, argChoices = [] }) => [
        [short, long, mandatory && '(required)', defaultValue !== undefined && `(default ${defaultValue})`]
          .filter(Boolean)
          .join(' '),
        ...argChoices.map((choice) => `${long} ${choice}`),
      ])
      .map((line) => `cli hoplens ${command.name()} ${line}`),
  );
}

function sqlLines() {
  return TABLE_NAMES.filter(isShown).flatMap((table) =>
    columnsOf(table).flatMap(([name, { type }], at) =>
      isShown(name) ? `sql ${table} ${String(at + 1).padStart(2, '0')} ${name} ${type}` : [],
    ),
  );
}

function urlLines() {
  const paragraphs = MANUAL.flatMap((page) => page.split('\n\n'));
  const isShownInUrl = shownIn(paragraphs.filter((text) => /\bURL\b|[?&]\w+=|^\| Parameter/.test(text)));
  const parameters = [...SCREENS, FACETS, LIMIT_FACETS].flatMap(Object.keys).filter(isShownInUrl);
  return [...VIEWS.map((view) => `url view ${view}`), ...parameters.map((name) => `url parameter ${name}`)];
}

/** What the product has and the manual shows, one sorted line for each. */
export function documentedInterface() {
  const findings = Object.keys(FINDINGS)
    .filter(isShown)
    .map((code) => `finding ${code}`);
  const modules = ['guard', 'matrix'].flatMap(moduleLines);
  return [...new Set([...modules, ...commandLines(), ...sqlLines(), ...urlLines(), ...findings])].sort();
}
