import { expect, test } from 'vitest';
import { importFiles } from '@/e2e/fixtures/files';
import { outline } from '@/e2e/fixtures/otel';

const transfer = { name: 'transfer_to_agent', args: { agent_name: 'booker' } };
const answer = (response) => ({ name: 'transfer_to_agent', response });

async function linesOf(intermediate_data) {
  const [user_content, final_response] = ['Book.', 'Done.'].map((text) => ({ parts: [{ text }] }));
  const conversation = [{ invocation_id: 'i', user_content, final_response, intermediate_data }];
  const set = { eval_set_id: 'rooms', eval_cases: [{ eval_id: 'one', conversation }] };
  return outline((await importFiles({ 'rooms.evalset.json': set })).runs[0]).slice(1);
}

test("the calls after a transfer in a list of tool uses are the receiver's", async () => {
  const tool_responses = [{ name: 'book', response: { result: 'Booked.' } }];
  expect(await linesOf({ tool_uses: [transfer, { name: 'book', args: {} }], tool_responses })).toEqual([
    'agent > (shared) booker: ',
    'booker calls book {}: Booked.',
    'agent booker: Done.',
  ]);
});

test.each([
  [{ result: null }, 'agent booker: Done.'],
  [{ error: 'No such agent.' }, 'agent desk: Done.'],
])('after a transfer that answers %j, the final response is %s', async (response, last) => {
  const invocation_events = [{ function_call: transfer }, { function_response: answer(response) }].map(
    (part) => ({ author: 'desk', content: { parts: [part] } }),
  );
  expect((await linesOf({ invocation_events })).at(-1)).toBe(last);
});

const said = (author, text) => [author, [{ text }]];

test('intermediate responses are shown under their authors', async () => {
  const intermediate_responses = [said('desk', 'One moment.'), said('booker', 'Booking.')];
  expect(await linesOf({ tool_uses: [transfer, { name: 'book' }], intermediate_responses })).toEqual([
    'agent desk: One moment.',
    'desk > (shared) booker: ',
    'agent booker: Booking.',
    'booker calls book {}: null',
    'agent booker: Done.',
  ]);
});

test('where agents speak in turn, a call is given to none of them', async () => {
  const intermediate_responses = [said('finder', 'Room 12.'), said('booker', 'Booking.')];
  expect(await linesOf({ tool_uses: [{ name: 'book' }], intermediate_responses })).toEqual([
    'agent calls book {}: null',
    'agent finder: Room 12.',
    'finder > (shared) booker: ',
    'agent booker: Booking.',
    'agent agent: Done.',
  ]);
});
