import { expect, test } from 'vitest';
import { contentsOf, importFiles } from '@/e2e/fixtures/files';
import { corpusPath, hasCorpus } from '@/e2e/support/corpus';

test.skipIf(!hasCorpus)('real traces give their delegations and calls', async () => {
  const { runs, problems } = await importFiles(contentsOf(corpusPath('frameworks', 'openai-agents')));
  const edge = { kind: 'delegation', from: 'triage', to: 'billing', id: expect.stringMatching(/^span_/) };
  const calls = ['lookup_order', 'issue_refund'].map((tool) => ({ tool, agent: 'billing', succeeded: true }));
  expect(problems).toEqual([]);
  expect(runs.toSorted((a, b) => a.task.localeCompare(b.task))).toMatchObject([
    { request: null, findings: [], events: [{ ...edge, context: 'isolated' }, ...calls, { kind: 'return' }] },
    { request: null, findings: [], events: [{ ...edge, context: 'shared' }, ...calls] },
  ]);
});
