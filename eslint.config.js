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
const aboveStore = {
  group: ['@/lib/publish/*', '@/lib/reports/*'],
  message: 'These build on releases and SQL, never the reverse.',
};
const only = (...folders) => ({
  group: ['@/lib/*', ...folders.map((folder) => `!@/lib/${folder}`)],
  message: `This layer may use only: ${folders.join(', ')}.`,
});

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
  layer('lib/release/**', ui, cli, duckdb, aboveStore),
  layer('lib/sql/**', ui, cli, aboveStore),
  layer('lib/model/**', ui, cli, duckdb, only('model', 'text')),
  layer('lib/guard/**', ui, cli, duckdb, only('guard')),
  layer('lib/matrix/**', ui, cli, duckdb, only('matrix', 'guard')),
  layer('lib/stats/**', ui, cli, duckdb, only('stats')),
  layer('lib/tasks/**', ui, cli, duckdb, only('tasks', 'stats')),
  layer('lib/text/**', ui, cli, duckdb, only('text', 'stats')),
  layer('lib/io/**', ui, cli, duckdb, only('io', 'text')),
  layer('lib/formats/**', ui, cli, duckdb, only('io', 'formats', 'model', 'text')),
  layer('lib/{analysis,passes}/**', ui, cli, duckdb, only('analysis', 'passes', 'guard', 'model', 'text')),
  layer('lib/policy/**', ui, cli, duckdb, only('policy', 'analysis', 'passes', 'model', 'text')),
  layer(
    'lib/review/**',
    ui,
    cli,
    duckdb,
    only('review', 'analysis', 'passes', 'model', 'text', 'stats', 'tasks'),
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
