import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { runInNewContext } from 'node:vm';
import { build, transform } from 'esbuild';
import ts from 'typescript';
import { expect, test } from 'vitest';
import { finished } from '@/e2e/support/cli';
import { consumerOf } from '@/e2e/support/consumer';
import { manualBlocks } from '@/e2e/support/manual';

const codeOf = (module) =>
  manualBlocks()
    .filter(({ code, language }) => language === 'ts' && code.includes(`from 'hoplens/${module}'`))
    .map(({ code }) => code)
    .join('');

const TYPES = `
import type { BasePlugin, Context, SingleBeforeToolCallback } from '@google/adk';
import { adkBeforeToolCallback, type AdkGuardOptions, adkPlugin, type Designation } from 'hoplens/guard';
import { cellsOf } from 'hoplens/matrix';

declare const guard: AdkGuardOptions<Context>;
export const callback: SingleBeforeToolCallback = adkBeforeToolCallback(guard);
export const plugin: BasePlugin = adkPlugin(guard);
// @ts-expect-error The two hooks name their parameters differently.
export const mixedUp: SingleBeforeToolCallback = adkPlugin(guard).beforeToolCallback;
// @ts-expect-error Only the class makes one.
export const forged: Designation = { resource: 'o-1', source: 'session' };
// @ts-expect-error There is no such axis.
cellsOf({ user: ['a'] })[0].route;
`;
const sources = { 'guard.ts': codeOf('guard'), 'matrix.ts': codeOf('matrix'), 'types.ts': TYPES };
const consumer = consumerOf(sources);

test.each([
  ['bundler', ts.ModuleKind.Preserve],
  ['nodenext', ts.ModuleKind.NodeNext],
])("a consumer gets types that fit ADK's own under %s", (_, module) => {
  const roots = Object.keys(sources).map((file) => join(consumer, file));
  const program = ts.createProgram(roots, {
    module,
    strict: true,
    target: ts.ScriptTarget.ES2022,
    types: [],
  });
  const ours = program.getSourceFiles().filter(({ fileName }) => !fileName.includes('/node_modules/'));
  const problems = ours.flatMap((file) => program.getSemanticDiagnostics(file));
  expect(problems.map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, '\n'))).toEqual([]);
  expect(ours.map(({ fileName }) => fileName)).toContainEqual(
    expect.stringMatching(/dist\/guard\/adk\.d\.ts$/),
  );
});

test("the guard bundles for the browser with a hash alone, and runs without Node's globals", async () => {
  const { metafile, outputFiles } = await build({
    stdin: { contents: "export * from 'hoplens/guard'", resolveDir: consumer },
    bundle: true,
    platform: 'browser',
    globalName: 'guard',
    metafile: true,
    write: false,
  });
  expect(Object.keys(metafile.inputs).filter((file) => !file.includes('@noble/hashes/'))).toEqual([
    'dist/guard/index.js',
    '<stdin>',
  ]);
  const script = `${outputFiles[0].text}; guard.actionDigest({ operation: 'read', resource: 'n-1' })`;
  expect(runInNewContext(script, { TextEncoder })).toMatch(/^[\da-f]{64}$/);
});

test("the manual's policy and mapping stop an unknown operation, and an argument that was not approved", async () => {
  const calls = `
    const context = { userId: 'customer', sessionId: 'session-1' };
    approvals.grant({ principal: 'customer', digest: actionDigest(action), expiresAt: Infinity });
    for (const [name, more] of [['delete_order', {}], ['refund', { to: 'card-9' }], ['refund', {}]])
      await adkBeforeToolCallback(guard)({ tool: { name }, args: { order: 'order-1', amount: 40, ...more }, context });`;
  const { code } = await transform(codeOf('guard') + calls, { loader: 'ts' });
  const { stdout } = await finished(
    spawn(process.execPath, [join(consumerOf({ 'calls.js': code }), 'calls.js')]),
  );
  expect(stdout.trim().split('\n').slice(-3)).toEqual([
    'denied_no_matching_approval order-1',
    'denied_no_matching_approval order-1',
    'allowed order-1',
  ]);
});
