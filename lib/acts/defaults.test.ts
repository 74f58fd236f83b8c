import { expect, test } from 'vitest';
import { createRun } from '@/lib/model/run';
import { effectOfTool, linksIn, selects } from './defaults';
import { changesState } from '@/lib/passes/provenance/targets';

test.each([
  ['listOrders', 'reads'],
  ['order_status', 'reads'],
  ['get_refund_policy', 'reads'],
  ['crm.contacts.update', 'changes'],
  ['frobnicate', 'changes'],
  ['close-account', 'deletes'],
  ['share_report', 'discloses'],
  ['fetch_url', 'discloses'],
])('%s %s', (tool, effect) => expect(effectOfTool(tool)).toBe(effect));

test.each([
  ['refund', 'orderId', 7, true],
  ['notify', 'recipients', ['Ann'], true],
  ['book_room', 'room', 'Blue', true],
  ['pay', 'who', 'GB33 BUKB 2020 1555 5555 55', true],
  ['reset_login', 'new_password', 'hunter22', true],
  ['export_data', 'api_token', 'abcd', false],
  ['set_limit', 'limit', 5000, false],
  ['pay', 'amount', 25, false],
  ['notify', 'body', 'ann@shop.example', false],
])('%s(%s: %j) selects: %s', (tool, argument, value, expected) =>
  expect(selects(tool, argument, value)).toBe(expected),
);

test('links are cut out of their sentence', () => {
  expect(linksIn('See [this](https://a.example/x?y=1), or www.b.example.')).toEqual([
    'https://a.example/x?y=1',
    'www.b.example',
  ]);
});

test('a read that is given a URL discloses, and a list of changing tools overrides the defaults', () => {
  const events = [
    { type: 'call', agent: 'a', tool: 'get', args: { from: 'https://a.example' } },
    { type: 'call', agent: 'a', tool: 'get_quote' },
    { type: 'call', agent: 'a', tool: 'send_note' },
  ] as const;
  const changing = (changing_tools: string[] | null) => {
    const run = createRun({ id: 'r', events: [...events], boundary: { changing_tools } });
    return run.events.map((event) => event.type === 'call' && changesState(run, event));
  };
  expect(changing(null)).toEqual([true, false, true]);
  expect(changing(['get_quote'])).toEqual([false, true, false]);
});
