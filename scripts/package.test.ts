import { spawn } from 'node:child_process';
import { cpSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { dirname, join } from 'node:path';
import ts from 'typescript';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { finished, serving } from '@/e2e/support/cli';
import { folderOf } from '@/e2e/support/folders';
import { serveRegistry } from '@/e2e/support/registry';
import { filesIn } from '@/e2e/support/site';
import manifest from '@/package.json';

const project = folderOf({ 'package.json': { type: 'module' } }, 'a project');
const scratch = dirname(project);
const installed = join(project, 'node_modules/hoplens');
afterAll(() => rmSync(scratch, { recursive: true }));

/** Runs the npm that started the tests, without the settings that it passes on from this checkout. */
async function npm(cwd, ...args) {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^npm_/i.test(name)));
  const script = process.env.npm_execpath;
  const [command, ...start] = script ? [process.execPath, script] : ['npm'];
  const settings = ['--cache', join(scratch, 'cache'), '--no-audit', '--no-update-notifier'];
  const { code, stdout, stderr } = await finished(
    spawn(command, [...start, ...settings, ...args], { cwd, env }),
  );
  expect(code, stderr).toBe(0);
  return stdout;
}

const node = (...args) =>
  spawn(process.execPath, args, { cwd: project, env: { ...process.env, NODE_PATH: '' } });
const hoplens = (...args) => node(join(installed, manifest.bin.hoplens), ...args);

let packed;
beforeAll(async () => {
  // Other tests are using dist, so it must not be built again now.
  [packed] = JSON.parse(await npm('.', 'pack', '--ignore-scripts', '--json', '--pack-destination', scratch));
  const { url, stop } = await serveRegistry();
  const tarball = join(scratch, packed.filename);
  await npm(project, 'install', tarball, '--registry', url, '--noproxy', '127.0.0.1').finally(stop);
  cpSync('e2e/frozen/runs-1.jsonl', join(project, 'results/runs.jsonl'));
}, 300_000);

test('the tarball holds the build, the manual and its examples, and nothing else', () => {
  const wanted =
    /^(package\.json|README\.md|LICENSE|dist\/.+\.(js|d\.ts)|dist\/app\/.+|docs\/.+\.(md|png|svg|json)|examples\/.+|traces\/claims\/.+)$/;
  const paths = packed.files.map(({ path }) => path);
  expect(paths.filter((path) => !wanted.test(path) || /\.(map|test\.\w+)$/.test(path))).toEqual([]);
  const built = filesIn('dist/app').map(({ path }) => `dist/app/${path.replaceAll('\\', '/')}`);
  expect(paths).toEqual(expect.arrayContaining(built));
});

test('the dependencies are exactly what the command and the modules import', () => {
  // Parsed in full: TypeScript's quick scan loses its place in a regular expression, and misses later imports.
  const importsIn = (node) =>
    ts.isStringLiteral(node) &&
    (node === node.parent.moduleSpecifier || node.parent.expression?.kind === ts.SyntaxKind.ImportKeyword)
      ? [node.text]
      : node.getChildren().flatMap(importsIn);
  const imported = packed.files
    .filter(({ path }) => /^dist\/(?!app\/)/.test(path))
    .map(({ path }) =>
      ts.createSourceFile(path, readFileSync(join(installed, path), 'utf8'), ts.ScriptTarget.Latest, true),
    )
    .flatMap(importsIn)
    .filter((name) => !name.startsWith('.') && !isBuiltin(name))
    .map((name) => /^(@[^/]+\/)?[^/]+/.exec(name)[0]);
  expect(new Set(imported)).toEqual(new Set(Object.keys(manifest.dependencies)));
});

test('no build tool is installed, and no dependency runs a script', () => {
  const names = ['next', 'react', 'esbuild', 'typescript', 'tsx', ...Object.keys(manifest.devDependencies)];
  expect(names.filter((name) => existsSync(join(project, 'node_modules', name)))).toEqual([]);
  const { packages } = JSON.parse(readFileSync(join(project, 'package-lock.json'), 'utf8'));
  expect(Object.keys(packages).filter((name) => packages[name].hasInstallScript)).toEqual([]);
});

test('npm links the command, and its help leads to the manual', async () => {
  const exec = (flag) => npm(project, 'exec', '--offline', '--no', '--', 'hoplens', flag);
  expect(await exec('--version')).toBe(`${manifest.version}\n`);
  const [, manual] = /^Manual: (.+)$/m.exec(await exec('--help'));
  expect(readFileSync(manual, 'utf8')).toContain('## Commands');
});

test('open serves the app and the traces', async () => {
  const { url, stop } = await serving(hoplens('open', 'results', '--port', '0'));
  onTestFinished(stop);
  expect(await (await fetch(url)).text()).toContain('<title>Hoplens</title>');
  expect(await (await fetch(`${url}releases/results/manifest.json`)).json()).toMatchObject({ run_count: 4 });
});

test('tables and publish work, and the site gives the same tables', async () => {
  const tables = await finished(hoplens('tables', 'results'));
  expect(tables).toMatchObject({ code: 0, stdout: expect.stringContaining('| C1 |') });
  expect(await finished(hoplens('publish', 'results', '--out', 'site'))).toMatchObject({ code: 0 });
  expect(readFileSync(join(project, 'site/index.html'), 'utf8')).toContain('<title>Hoplens</title>');
  expect((await finished(hoplens('tables', 'site'))).stdout).toBe(tables.stdout);
});

const PROGRAM = `
import { actionDigest, type Outcome } from 'hoplens/guard';
import { cellsOf } from 'hoplens/matrix';

// @ts-expect-error There is no such outcome.
export const outcome: Outcome = 'perhaps';
const users: 'owner'[] = cellsOf({ user: ['owner'] as const }).map(({ user }) => user);
console.log(actionDigest({ operation: 'read', resource: 'n-1' }).length, users.join());
`;

test('both modules run', async () => {
  const { outputText } = ts.transpileModule(PROGRAM, { compilerOptions: { module: ts.ModuleKind.ESNext } });
  expect(await finished(node('--input-type=module', '--eval', outputText))).toMatchObject({
    code: 0,
    stdout: '64 owner\n',
  });
});

test.each([
  ['Bundler', ts.ModuleKind.Preserve],
  ['NodeNext', ts.ModuleKind.NodeNext],
])('their types resolve under %s', (_, module) => {
  const file = join(project, 'program.ts');
  ts.sys.writeFile(file, PROGRAM);
  const options = {
    module,
    strict: true,
    target: ts.ScriptTarget.ES2022,
    types: [],
    skipDefaultLibCheck: true,
  };
  const problems = ts.getPreEmitDiagnostics(ts.createProgram([file], options));
  expect(problems.map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, '\n'))).toEqual([]);
});
