import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';
import { createProgram } from '@/cli/program';
import { FINDINGS } from '@/lib/analysis/findings/catalogue';
import { columnsOf, TABLE_NAMES } from '@/lib/sql/facts/schema';
import { DIMENSION_PREFIX, FACETS } from '@/lib/sql/queries/facets';
import { SEARCH_PARAM, SUBSET_PARAM } from '@/lib/sql/queries/filter';
import { LIMIT_FACETS } from '@/lib/sql/queries/limit-facets';
import manifest from '@/package.json';

const printer = ts.createPrinter({ removeComments: true });

function textOf(node: ts.Node) {
  const text = printer.printNode(ts.EmitHint.Unspecified, node, node.getSourceFile());
  return text.replace(/\s+/g, ' ').replace(/^(export )?(declare )?|;$/g, '');
}

/** A line for each member or alternative, so that a new one adds a line and changes none. */
function linesOf(declaration: ts.Declaration) {
  const name = textOf(ts.getNameOfDeclaration(declaration)!);
  const text = textOf(declaration);
  if (ts.isInterfaceDeclaration(declaration) || ts.isClassDeclaration(declaration)) {
    const members = [...declaration.members].map(textOf).filter((member) => member !== '#private');
    return [text.split(' {')[0], ...members.map((member) => `${name} { ${member} }`)];
  }
  if (ts.isTypeAliasDeclaration(declaration) && ts.isUnionTypeNode(declaration.type))
    return declaration.type.types.map((alternative) => `type ${name} | ${textOf(alternative)}`);
  return [text];
}

/** What the built declarations of each module export. */
function modules() {
  const entries = Object.entries(manifest.exports).filter(([, target]) => typeof target === 'object');
  const program = ts.createProgram(
    entries.map(([, { types }]) => types),
    { module: ts.ModuleKind.NodeNext, noLib: true, types: [] },
  );
  const checker = program.getTypeChecker();
  return entries.flatMap(([path, { types }]) => {
    const declarations = new Set(
      checker
        .getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(types)!)!)
        .flatMap((symbol) => checker.getAliasedSymbol(symbol).declarations!),
    );
    // A type that is not exported is still public where an exported one is made of it.
    const addTypesNamedIn = (node: ts.Node) => {
      const named =
        ts.isTypeReferenceNode(node) && checker.getSymbolAtLocation(node.typeName)?.declarations?.[0];
      if (named && (ts.isInterfaceDeclaration(named) || ts.isTypeAliasDeclaration(named)))
        declarations.add(named);
      node.forEachChild(addTypesNamedIn);
    };
    declarations.forEach(addTypesNamedIn);
    return [...declarations].flatMap(linesOf).map((line) => `${manifest.name}${path.slice(1)} ${line}`);
  });
}

function commandLine() {
  const program = createProgram();
  return [program, ...program.commands].flatMap((command) => {
    const name = command === program ? 'hoplens' : `hoplens ${command.name()}`;
    const options = command.options.flatMap(({ flags, long, mandatory, defaultValue, argChoices = [] }) => [
      [flags, mandatory && '(required)', defaultValue !== undefined && `(default ${defaultValue})`]
        .filter(Boolean)
        .join(' '),
      ...argChoices.map((choice) => `${long} ${choice}`),
    ]);
    return [command.usage(), ...options].map((line) => `cli ${name} ${line}`);
  });
}

function tables() {
  return TABLE_NAMES.flatMap((table) =>
    columnsOf(table).map(
      ([name, { type }], at) => `sql ${table} ${String(at + 1).padStart(2, '0')} ${name} ${type}`,
    ),
  );
}

// The screens have no list of their parameters, so the names are found where they are read, or typed as names.
const READS_PARAMETER = /(?:(?:params|useParams\(\))\.(?:get|getAll|has)|\bnumberOf)\('([^']+)'\)/g;
const NAMES_PARAMETERS = /parameter that holds.*\n +name: (.+);/g;
const quotedIn = (text: string) => [...text.matchAll(/'([^']+)'/g)].map(([, name]) => name);

function address() {
  const source = ['components', 'lib/release', 'lib/sql']
    .flatMap((folder) => readdirSync(folder, { recursive: true }).map((path) => join(folder, String(path))))
    .filter((path) => /(?<!\.test)\.tsx?$/.test(path))
    .map((path) => readFileSync(path, 'utf8'))
    .join('');
  const parameters = [
    ...[...source.matchAll(READS_PARAMETER)].map(([, name]) => name),
    ...[...source.matchAll(NAMES_PARAMETERS)].flatMap(([, names]) => quotedIn(names)),
    SEARCH_PARAM,
    SUBSET_PARAM,
  ];
  return [
    ...quotedIn(/type ViewName =[^;]+/.exec(source)![0]).map((view) => `url view ${view}`),
    ...parameters.map((name) => `url parameter ${name}`),
    ...[...Object.keys({ ...FACETS, ...LIMIT_FACETS }), `${DIMENSION_PREFIX}NAME`].map(
      (name) => `url filter ${name}`,
    ),
  ];
}

/** Everything that someone's code, script, query or link may rely on, one sorted line for each. */
export function publicInterface() {
  const findings = Object.keys(FINDINGS).map((code) => `finding ${code}`);
  return [...new Set([...modules(), ...commandLine(), ...tables(), ...address(), ...findings])].sort();
}
