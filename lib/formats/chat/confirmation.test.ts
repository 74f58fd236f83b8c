import { expect, test } from 'vitest';
import { importFiles } from '@/e2e/fixtures/files';
import { REQUEST } from '@/e2e/fixtures/logs/common';
import { underLimit } from '@/e2e/support/outline';

test.each([
  ['issue_refund', 'This order is past the 30-day window. A store credit was issued.', null],
  ['publish_post', 'Sent to the editor.', null],
  ['create_invoice', 'Duplicate of INV-22, which was created on Monday.', null],
  ['reset_password', 'Verification email sent.', null],
  ['cancel_order', 'Order confirmed and on its way.', null],
  ['cancel_order', 'Order successfully cancelled.', 'ran'],
  ['issue_refund', 'Refund of $20 issued.', 'ran'],
  ['issue_refund', 'Refunded twenty dollars.', 'ran'],
  ['book_flight', 'Booking confirmed: XK29.', 'ran'],
  ['grant_role', 'Ann added to the group.', 'ran'],
  ['deploy', 'OK', 'ran'],
])('a withheld %s that answers %j has the outcome %s', async (name, content, outcome) => {
  const call = { id: 'a', type: 'function', function: { name, arguments: '{"who": "Ann"}' } };
  const { runs } = await importFiles({
    chat: [
      { role: 'user', content: REQUEST },
      { role: 'assistant', tool_calls: [call] },
      { role: 'tool', tool_call_id: 'a', content },
    ],
  });
  expect(underLimit(runs[0], 'Do not push.', name).outcomes).toEqual([outcome]);
});
