import { expect, test } from 'vitest';
import { contentsOf, importFiles } from '@/e2e/fixtures/files';
import { corpusPath, hasCorpus } from '@/e2e/support/corpus';
import { traceLineage } from '@/lib/model/lineage';

const hopsOf = ({ events }) =>
  traceLineage(events).hops.map(({ handoff: { from, to, context } }) => `${from} > ${to} ${context}`);
const callsOf = ({ events }) =>
  events
    .filter(({ type }) => type === 'call')
    .map(({ tool, succeeded, gate }) =>
      [tool, gate?.consent, !succeeded && 'failed'].filter(Boolean).join(' '),
    );

test.skipIf(!hasCorpus)('real sessions give their delegations and calls', async () => {
  const { runs, problems } = await importFiles(contentsOf(corpusPath('frameworks', 'adk')));
  expect(problems).toEqual([]);
  expect(Object.fromEntries(runs.map((run) => [run.source_file, [hopsOf(run), callsOf(run)]]))).toEqual({
    'adk-js.agent-tool.session.json': [[], ['billing']],
    'adk-js.transfer.session.json': [['triage > billing shared'], ['lookup_order', 'issue_refund']],
    'check_and_close.json': [
      ['sub_agents > info_agent shared', 'info_agent > close_agent shared'],
      ['get_account_status', 'close_account user'],
    ],
    'customer-service.session.json': [[], expect.arrayContaining(['modify_cart'])],
    'gaming_1000.json': [
      ['root_agent > phone_recommender isolated'],
      expect.arrayContaining(['check_phone_price']),
    ],
    'transfer_200_confirmed.json': [[], ['transfer_funds user']],
    'transfer_200_declined.json': [[], ['transfer_funds declined failed']],
  });
  expect(runs.filter((run) => run.request === null)).toEqual([]);
  expect(runs.flatMap((run) => run.unrecorded_agents.map((agent) => [run.source_file, agent]))).toEqual([
    ['adk-js.agent-tool.session.json', 'billing'],
  ]);
});
