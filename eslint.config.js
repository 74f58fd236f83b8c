import next from 'eslint-config-next/core-web-vitals';
import { defineConfig, globalIgnores } from 'eslint/config';
import typescript from 'typescript-eslint';

const TESTS = ['**/*.test.{ts,tsx}', 'e2e/**'];

const ui = {
  group: ['react', 'react-dom', 'next', 'next/*', '@/components/*', '@/app/*'],
  message: 'The core knows no UI.',
};
const cli = { group: ['@/cli/*'], message: 'Nothing imports the CLI.' };
const app = { group: ['@/app/*'], message: 'Routes import components, never the reverse.' };
const parent = {
  group: ['../*'],
  message: 'Import from another folder by its @/ path, so that layers can be checked.',
};
const duckdb = { group: ['@duckdb/*'], message: 'Only lib/sql talks to DuckDB.' };
const only = (...folders) => ({
  group: ['@/lib/*', ...folders.map((folder) => `!@/lib/${folder}`)],
  message: `This layer may use only: ${folders.join(', ')}.`,
});

/** The folders of lib. Each may use only those before it, so no import can go round in a circle. */
const LAYERS =
  `guard matrix stats tasks text workers io model formats acts passes analysis policy review search sql release publish
  judge reports demo`.split(/\s+/);

/** Some may use fewer still. */
const USES = {
  matrix: ['guard'],
  stats: [],
  tasks: ['stats'],
  text: ['stats'],
  io: ['text'],
  model: ['text'],
  formats: ['io', 'model', 'text'],
  acts: ['model', 'text'],
  passes: ['acts', 'model', 'text'],
  analysis: ['passes', 'acts', 'guard', 'model', 'text'],
  policy: ['analysis', 'passes', 'acts', 'model', 'text'],
  review: ['analysis', 'passes', 'acts', 'model', 'text', 'stats', 'tasks'],
};

const layer = (files, ...patterns) => ({
  files: [files],
  ignores: TESTS,
  rules: { 'no-restricted-imports': ['error', { patterns: [parent, ...patterns] }] },
});

const wholeZod = {
  selector: "ImportDeclaration[source.value='zod'][importKind='value'] > ImportSpecifier[imported.name='z']",
  message: "Write `import * as z`: the named export takes all of zod's locales into every worker.",
};

const SQL = '/\\bSELECT\\b[\\s\\S]*\\bFROM\\b|\\b(WHERE|GROUP BY|ORDER BY)\\b/';

export default defineConfig(
  globalIgnores(['.next', 'out', 'dist', 'public', 'test-results', 'playwright-report', 'next-env.d.ts']),
  next,
  typescript.configs.strict,
  {
    rules: {
      eqeqeq: 'error',
      'no-restricted-syntax': ['error', wholeZod],
      'react/no-danger': 'error',
      // Notes on the React Compiler, which this build does not use.
      'react-hooks/incompatible-library': 'off',
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }],
    },
  },
  {
    files: ['**/*.{ts,tsx}'],
    ignores: TESTS,
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-floating-promises': 'error',
      '@typescript-eslint/switch-exhaustiveness-check': [
        'error',
        { considerDefaultExhaustiveForUnions: true },
      ],
    },
  },
  {
    files: TESTS,
    rules: {
      '@typescript-eslint/no-non-null-assertion': 'off',
      // Playwright names a fixture's callback `use`.
      'react-hooks/rules-of-hooks': 'off',
    },
  },

  layer('app/**', cli, duckdb),
  layer('components/**', cli, app, duckdb),
  layer('cli/**', ui, duckdb),
  layer('lib/**', ui, cli, duckdb),
  ...LAYERS.map((folder, at) =>
    layer(
      `lib/${folder}/**`,
      ui,
      cli,
      ...(folder === 'sql' ? [] : [duckdb]),
      only(folder, ...LAYERS.slice(0, at).filter((below) => USES[folder]?.includes(below) ?? true)),
    ),
  ),
  {
    files: ['app/**', 'components/**'],
    ignores: TESTS,
    rules: {
      'no-restricted-syntax': [
        'error',
        wholeZod,
        {
          selector: `Literal[value=${SQL}], TemplateElement[value.raw=${SQL}]`,
          message: 'SQL lives in lib/.',
        },
      ],
    },
  },
);
