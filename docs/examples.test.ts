import { spawn } from 'node:child_process';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { build } from 'esbuild';
import { expect, onTestFinished, test } from 'vitest';
import { importFiles } from '@/e2e/fixtures/files';
import { readersFiles } from '@/e2e/fixtures/manual';
import { COMMAND, finished, serving } from '@/e2e/support/cli';
import { consumerOf } from '@/e2e/support/consumer';
import { load, testEngine } from '@/e2e/support/engine';
import { manualBlocks } from '@/e2e/support/manual';
import { readAuthorManifest } from '@/lib/publish/author-manifest';
import { runUserQuery } from '@/lib/sql/queries/user-query';
import { readClaims } from '@/lib/reports/tables/claims/file';
import { groupBy } from '@/lib/text/order';
import manifest from '@/package.json';

/** By page and language, the blocks that this test leaves alone, and how many they are. */
const NOT_RUN_HERE = {
  'docs/formats.md js': [2, 'run inside agents by docs/frameworks.test.ts'],
  'docs/formats.md python': [1, 'needs Python: lib/formats/hoplens.test.ts runs it where there is one'],
};

const COMMANDS_NOT_RUN = [
  [
    /^git clone |^cd hoplens$|^npm (ci|install|link|pack)\b/,
    'needs the network: scripts/package.test.ts installs offline',
  ],
  [/^npm (start|test|run)\b|^npx (vitest|playwright|tsx) /, 'builds or tests this checkout'],
];

/** No other program is started, whatever the manual says. */
const RUNNABLE = /^hoplens [^|$`]+$/;
const ASKS_FOR_A_CHECK = /--(fail-on|claims)\b|^hoplens matrix .*--controls/;
const QUOTED = /"(?:\\[^]|[^"\\])*"|'[^']*'/g;
const WORD = new RegExp(`${QUOTED.source}|\\S+`, 'g');
const TOKEN = new RegExp(`${QUOTED.source}|\\\\\\n|(?<!\\S)#.*|&&|[^]`, 'g');

/** The commands of a script, without comments and settings of variables. */
function commandsOf(script) {
  const commands = [''];
  for (const [token] of script.matchAll(TOKEN)) {
    if (['\n', '&&', ';'].includes(token)) commands.push('');
    else if (token !== '\\\n' && !token.startsWith('#')) commands.push(commands.pop() + token);
  }
  return commands.map((one) => one.trim().replace(/^(\w+=\S+ )*(npx (?=hoplens))?/, '')).filter(Boolean);
}

/** What a command that is not run names in this checkout must at least exist. */
function checkNames(command) {
  const script = /^npm run ([\w:-]+)/.exec(command)?.[1];
  if (script) expect(manifest.scripts).toHaveProperty([script]);
  const file = /^npx .* ((?:lib|cli|docs|e2e|scripts)\/\S+)/.exec(command)?.[1];
  if (file) expect([file, `${file}.test.ts`, `${file}.spec.ts`].some(existsSync), command).toBe(true);
}

function removedAfterwards(folder) {
  onTestFinished(() => rmSync(dirname(folder), { recursive: true }));
  return folder;
}

async function runCommands(blocks) {
  const cwd = removedAfterwards(consumerOf(readersFiles()));
  // No shell, so that the tests run on Windows too. Output that would go to a file is dropped.
  const start = (command) => {
    const [, ...words] = command.replace(/ > \S+$/, '').match(WORD);
    const args = words.map((word) => word.replace(/^(["'])([^]*)\1$/, '$2'));
    return spawn(process.execPath, [COMMAND, ...args], { cwd });
  };

  for (const command of blocks.flatMap(({ code }) => commandsOf(code))) {
    if (COMMANDS_NOT_RUN.some(([pattern]) => pattern.test(command))) {
      checkNames(command);
      continue;
    }
    expect(command.replace(QUOTED, ''), 'Nothing covers this command').toMatch(RUNNABLE);

    if (/^hoplens open\b(?!.*--help)/.test(command)) {
      const { url, stop } = await serving(start(`${command} --port 0`));
      expect((await fetch(url).finally(stop)).status, command).toBe(200);
    } else {
      const { code, stderr } = await finished(start(command));
      expect(ASKS_FOR_A_CHECK.test(command) ? [0, 1] : [0], `${command}\n${stderr}`).toContain(code);
      expect(stderr, command).not.toMatch(/^Skipped/m);
    }
  }
}

/** A page's blocks are one program. A comment after a `console.log` at the margin says what it prints. */
async function runProgram(blocks) {
  const contents = blocks.map(({ code }) => code).join('');
  const { outputFiles } = await build({
    stdin: { contents, loader: blocks[0].language, resolveDir: process.cwd() },
    bundle: true,
    format: 'esm',
    platform: 'node',
    external: ['hoplens/*', '@google/*', '@openai/*'],
    write: false,
  });
  const cwd = removedAfterwards(consumerOf({ ...readersFiles(), 'program.js': outputFiles[0].text }));
  // With no environment, an SDK has no key and no collector.
  const { code, stdout, stderr } = await finished(spawn(process.execPath, ['program.js'], { cwd, env: {} }));
  expect(code, stderr).toBe(0);
  const promised = [...contents.matchAll(/^console\.log.* \/\/ (.*)$/gm)].map(([, line]) => line);
  // ADK logs to stdout too.
  const printed = stdout.split('\n').filter((line) => line && !line.includes('[ADK]'));
  if (promised.length > 0) expect(printed).toEqual(promised);
}

const engine = await testEngine();
await load(engine, (await importFiles({ runs: readFileSync('e2e/frozen/runs-1.jsonl') })).runs);

async function runQueries(blocks) {
  for (const sql of blocks.flatMap(({ code }) => code.split(/;\s*\n/)).filter((text) => text.trim()))
    await expect(runUserQuery(engine, sql), sql).resolves.toHaveProperty('columns');
}

async function readFiles(blocks) {
  for (const { code, language, line } of blocks) {
    const name = `line-${line}.${language}`;
    if (code.includes('hoplens_publish')) readAuthorManifest(Buffer.from(code));
    else if (code.includes('hoplens_claims')) readClaims(name, code);
    else expect(await importFiles({ [name]: code })).toMatchObject({ problems: [], parts: { 0: {} } });
  }
}

const CHECKS = {
  sh: runCommands,
  ts: runProgram,
  js: runProgram,
  sql: runQueries,
  json: readFiles,
  jsonl: readFiles,
  csv: readFiles,
};

// Diagrams and sample output name no language, or `text`.
const code = manualBlocks().filter(({ language }) => !['', 'text'].includes(language));
const groups = groupBy(code, ({ page, language }) => `${page} ${language}`);

test.each([...groups].filter(([name]) => !(name in NOT_RUN_HERE)))(
  'the blocks of %s work',
  async (_, blocks) => {
    const [{ language, line }] = blocks;
    expect(Object.keys(CHECKS), `Nothing covers the block at line ${line}`).toContain(language);
    await CHECKS[language](blocks);
  },
);

test('the list of blocks that are not run here is current', () => {
  for (const [name, [count]] of Object.entries(NOT_RUN_HERE))
    expect(groups.get(name), name).toHaveLength(count);
});

test('no command hides in a block without a language', () => {
  const plain = manualBlocks().filter(({ language }) => language === '');
  expect(plain.filter((block) => /^(\$ )?(hoplens|npm|npx) /m.test(block.code))).toEqual([]);
});
