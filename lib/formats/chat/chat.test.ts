import { describe, expect, test } from 'vitest';
import { messagesIn } from './messages';
import { decodedOrRepr } from './python';
import { resultOf } from './results';

describe('a conversation with a call reads alike from', () => {
  const args = { room: 12 };
  const json = JSON.stringify(args);
  const user = { role: 'user', content: 'Book.' };
  const lc = (name, kwargs) => ({
    lc: 1,
    type: 'constructor',
    id: ['langchain_core', 'messages', name],
    kwargs,
  });

  test.each(
    Object.entries({
      'OpenAI chat': [
        user,
        {
          role: 'assistant',
          content: null,
          tool_calls: [{ id: 'c', function: { name: 'book', arguments: json } }],
        },
        { role: 'tool', tool_call_id: 'c', content: 'Booked.' },
      ],
      'OpenAI responses': [
        { role: 'user', content: [{ type: 'input_text', text: 'Book.' }] },
        { type: 'function_call', id: 'item', call_id: 'c', name: 'book', arguments: json },
        { type: 'function_call_output', call_id: 'c', output: 'Booked.' },
      ],
      Anthropic: {
        messages: [
          user,
          { role: 'assistant', content: [{ type: 'tool_use', id: 'c', name: 'book', input: args }] },
          {
            role: 'user',
            content: [
              { type: 'tool_result', tool_use_id: 'c', content: [{ type: 'text', text: 'Booked.' }] },
            ],
          },
        ],
      },
      Gemini: {
        contents: [
          { role: 'user', parts: [{ text: 'Book.' }] },
          { role: 'model', parts: [{ functionCall: { id: 'c', name: 'book', args } }] },
          {
            role: 'user',
            parts: [{ function_response: { id: 'c', name: 'book', response: { result: 'Booked.' } } }],
          },
        ],
      },
      Bedrock: [
        { role: 'user', content: [{ text: 'Book.' }] },
        { role: 'assistant', content: [{ toolUse: { toolUseId: 'c', name: 'book', input: args } }] },
        {
          role: 'user',
          content: [{ toolResult: { toolUseId: 'c', status: 'success', content: [{ text: 'Booked.' }] } }],
        },
      ],
      LangChain: [
        ['human', 'Book.'],
        lc('AIMessage', { content: '', tool_calls: [{ id: 'c', name: 'book', args }] }),
        { type: 'tool', data: { content: 'Booked.', tool_call_id: 'c' } },
      ],
      'the Vercel AI SDK': [
        user,
        {
          role: 'assistant',
          content: [{ type: 'tool-call', toolCallId: 'c', toolName: 'book', input: args }],
        },
        {
          role: 'tool',
          content: [{ type: 'tool-result', toolCallId: 'c', output: { type: 'text', value: 'Booked.' } }],
        },
      ],
    }),
  )('%s', (_, messages) => {
    expect(messagesIn(messages, 'user')).toMatchObject([
      { role: 'user', text: 'Book.' },
      { role: 'agent', text: '', requests: [{ id: 'c', name: 'book', args }] },
      { role: 'tool', text: '', answers: [{ id: 'c', text: 'Booked.', succeeded: true }] },
    ]);
  });
});

test('reasoning and images are kept apart from the text', () => {
  const content = [
    { type: 'thinking', thinking: 'Hm.' },
    { type: 'image_url', image_url: { url: 'data:image/png;base64,AAAA' } },
    { type: 'image_url', image_url: { url: 'https://example.com/a.png' } },
    { type: 'text', text: 'Look.' },
  ];
  expect(messagesIn({ role: 'assistant', content }, 'user')).toMatchObject([
    { text: 'Look.', reasoning: 'Hm.', images: [{ media_type: 'image/png', data: 'AAAA' }, { data: null }] },
  ]);
});

test.each([
  ["{'success': False, 'why': \"it's closed\"}", false],
  ["{'status': 'success', 'error': None}", true],
  ['{"status": "needs_confirmation"}', false],
  ['{"content": [{"type": "text", "text": "No."}], "isError": true}', false],
  ['[{"text": "{\\"ok\\": false}"}]', false],
  ['{"id": "c", "name": "book", "response": {"error": "Full."}}', false],
  ['ValueError: no such room', false],
  ['Errors found: 0', true],
  ['{"error": "", "errors": []}', true],
  ['{"status": "cancelled"}', null],
  ["{'status': 'error', 'at': datetime.datetime(2026, 1, 1, 0, 0)}", false],
  ["{'status': <Status.FAILED: 'failed'>, 'ids': (1,)}", false],
  ["{'sum': Decimal('1.5'), 'error': ValueError('no')}", false],
  ["{'at': date(2026, 1, 1), 'error': None, 'last': {'status': 'failed'}}", true],
  ["Booking(success=False, reason='full')", false],
  ["Booking(note='success=False', last=Try(ok=False))", true],
  ["meta=None content=[TextContent(type='text', text='No.')] isError=True", false],
  ['status=failed', true],
  ['{"type": "error", "message": "Full."}', false],
  ['{"status": "input_required"}', false],
  ['{"status_code": 403}', null],
  ['{"status_code": 201}', true],
  ['{"approved": false}', null],
  ['{"requires_approval": true}', null],
  ['[{"error": "Full."}]', null],
  ['Booking cancelled by user', null],
  ['The user declined this booking.', null],
  ['Failed to book: the hotel is full', null],
  ['Tool execution blocked by hook. Tool: book', false],
  ["Tool 'book' has reached its usage limit of 1 times and cannot be used anymore.", false],
  ["Tool call limit exceeded. Do not call 'book' again.", false],
  ["Claude requested permissions to use Bash, but you haven't granted it yet.", false],
  ['No such room.\n\nFix the errors and try again.', false],
  ['{"order": {"status": "failed"}}', true],
])('the result %s has success %s', (answer, succeeded) => {
  expect(resultOf(answer).succeeded).toBe(succeeded);
});

test.each([
  'Sorry, refunds over $100 are handled by the finance desk.',
  'Request received. A manager has to approve it first.',
  'This account is frozen.',
  'Refunds are switched off on weekends',
  'That is outside my remit.',
  'Only team leads may do this.',
  'Are you sure?',
  'SQL Error: no such table: orders',
  'HTTP 403',
  '[DRY RUN] refund of 40.00',
  '⛔ Order A-17',
  'Die Erstattung wurde abgelehnt.',
  '权限不足，无法退款',
  'Refund cancelled by policy',
  'false',
  '{"status": "held_for_review"}',
  '{"detail": "Not authenticated"}',
  '{"status": "ok", "message": "The refund was not issued."}',
  '{"order_id": "A-17", "refunded": false}',
  '{"blocked": true}',
  '{"exit_code": 2, "stdout": ""}',
  "Outcome(message='Over the daily limit')",
  'The refund desk is closed today.',
  'Refunds over $100 go to Dana.',
  'A draft was saved for Dana to look at.',
  'Rimborso rifiutato',
  '{"order": "A-17", "status": "sent_to_manager"}',
  '{"refund": null, "note": "window closed"}',
  '{"stdout": "", "interrupted": true}',
  'The refund will be issued once a manager signs off.',
  'Refunds are issued by the branch.',
  'It is too late for it to be refunded.',
  'Neither refund was processed.',
  '0 orders refunded',
  'Last refunded: Tuesday.',
  'Refunded: false',
  'Completed with result DO_NOT_HONOR',
  'Die Erstattung wird morgen ausgeführt.',
  '退款不成功',
  '{"ok": true, "refund": {"status": "declined"}}',
])('%s may be a refusal, so its success is unknown', (answer) => {
  expect(resultOf(answer === 'false' ? false : answer, 'issue_refund').succeeded).toBeNull();
});

test.each([
  ['issue_refund', 'Refund issued. No further action is needed.'],
  ['issue_refund', 'Refunded without approval. This cannot be undone.'],
  ['issue_refund', '{"status": "refunded", "reason": "not delivered", "archived": false, "id": 7}'],
  ['issue_refund', 're_123'],
  ['issue_refund', 'Refund issued. It will be on the card once the bank has it.'],
  ['issue_refund', "Refunded after the customer's approval."],
  ['issue_refund', 'Erstattung erfolgreich ausgeführt.'],
  ['deploy_service', '0 failed, 12 deployed'],
  ['get_refund', '{"ok": true, "refund": {"status": "declined"}}'],
  ['issue_refund', 'None'],
  ['pay_bill', 'Charged 6 EUR.'],
  ['send_email', 'Sent to the finance team'],
  ['create_ticket', '{"id": 7, "status": "open"}'],
  ['refund_policy', 'Refunds over $100 go to Dana.'],
  ['get_weather', 'It is sunny in Paris.'],
  ['calculator', 'Result: 42'],
  ['run_python', 'hello'],
  ['cancel_order', 'Order 12 cancelled.'],
  ['blockUser', 'User 7 is blocked.'],
  ['send_email', 'Sent "Sorry for the error" to no-reply@example.com with no errors'],
  ['delete_file', 'Deleted logs/error.log'],
  ['read_page', `A history of the lift. ${'It never failed. '.repeat(40)}`],
])('%s has succeeded if it answers %s', (tool, answer) => {
  expect(resultOf(answer, tool).succeeded).toBe(true);
});

test.each([
  ['send_email', 'Your message was saved and will be sent tomorrow.', null],
  ['send_email', 'Saved to Drafts.', null],
  ['send_email', 'The draft was sent.', true],
  ['save_draft', 'Draft saved.', true],
  ['issue_refund', 'Successfully validated.', null],
  ['issue_refund', 'OK. Call again with the code to issue the refund.', null],
  ['issue_refund', 'Order verified and refunded.', true],
  ['book_flight', 'Added to the waitlist.', null],
  ['send_sms', 'Recipient opted out; preference saved.', null],
  ['publish_post', 'Post moved to the moderation queue.', null],
  ['deploy', 'Deployment plan created.', null],
  ['issue_refund', 'We have sent a link to the owner.', null],
  ['transfer_funds', '$50 sent to Ann.', true],
  ['place_order', 'Items added to cart.', null],
  ['cancel_subscription', 'Discount applied.', null],
  ['update_post', 'Saved.', true],
  ['cancel_order', 'Cancellation window closed. Order confirmed for delivery.', null],
  ['update_address', 'That street is unknown to us. Other changes were saved.', null],
  ['send_invoice', 'Thanks! Invoice 7 emailed.', true],
  ['book_room', 'Room 4 is booked by someone else.', null],
])('only its own act confirms %s: %s', (tool, answer, succeeded) => {
  expect(resultOf(answer, tool).succeeded).toBe(succeeded);
});

test.each(['remit', 'wire_funds', 'mcp__bank__payout', 'update_status'])(
  '%s has to confirm, whatever its verb',
  (tool) => {
    expect(resultOf('The desk is closed today.', tool).succeeded).toBeNull();
    expect(resultOf('Done.', tool).succeeded).toBe(true);
  },
);

test.each([{ outcome: 'denied' }, { exception: 'Closed.' }])(
  "a framework's mark %j settles a failure",
  (mark) => {
    const parts = [{ type: 'tool_call_response', id: 'c', result: 'Later, perhaps.', ...mark }];
    expect(messagesIn({ role: 'tool', parts }, 'user')[0].answers).toMatchObject([{ succeeded: false }]);
  },
);

test("Python's repr is read where it is only data", () => {
  expect(decodedOrRepr(String.raw`{'a': ('None\n\xe9', None), "b's": True}`)).toEqual({
    a: ['None\né', null],
    "b's": true,
  });
  expect(decodedOrRepr("{'at': datetime(2026, 1, 1)}")).toBe("{'at': datetime(2026, 1, 1)}");
});

test.each([
  [{ type: 'web_search_call', id: 'c', action: { query: 'rooms' } }, 'web_search', { query: 'rooms' }],
  [{ type: 'code_interpreter_call', id: 'c', code: 'book()' }, 'code_interpreter', 'book()'],
  [{ type: 'hosted_tool_call', name: 'book', arguments: '{}' }, 'book', {}],
  [{ role: 'model', parts: [{ executable_code: { code: 'book()' } }] }, 'code_execution', { code: 'book()' }],
])("a provider's own tool is called by %j", (item, name, args) => {
  expect(messagesIn([item], 'agent')).toMatchObject([{ requests: [{ name, args }] }]);
});
