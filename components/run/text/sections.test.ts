import { expect, test } from 'vitest';
import { call, runOf } from '@/e2e/fixtures/runs';
import { excerptsOf } from './excerpts';
import { decodeLetters } from './json';
import { sectionsOf } from './sections';

const sections = (tool: string, fields: object, source = false) =>
  sectionsOf(runOf([call('clerk', tool, fields)]).events[0], source);
const texts = (tool: string, fields: object, source = false) =>
  Object.fromEntries(
    sections(tool, fields, source).map(({ name, content }) => [name, content?.text ?? null]),
  );

test('JSON is indented and decoded, and keeps its long numbers and repeated keys', () => {
  const result = String.raw`{"name":"\u738b","id":9007199254740993,"id":1,"note":"a\nb","inner":"{\"ok\":true}"}`;
  expect(texts('lookup', { result }).Result).toBe(
    '{\n  "name": "王",\n  "id": 9007199254740993,\n  "id": 1,\n  "note": "a\n    b",\n  "inner": "{"ok": true}"\n}',
  );
  expect(texts('lookup', { result }, true).Result).toBe(result);
});

test('an edit is a diff, and its other arguments stay in view', () => {
  const args = { file_path: 'a.ts', old_string: 'one\ntwo', new_string: 'one\n2', replace_all: true };
  expect(texts('Edit', { args })).toEqual({
    File: 'a.ts',
    Arguments: 'replace_all: true',
    Change: '  one\n- two\n+ 2\n',
    Result: null,
  });
});

test('a shell call is its command and its output, whose colours cannot conceal', () => {
  const args = { command: ['bash', '-lc', "echo 'hi'"] };
  const result = '\x1b[31mFAILED\x1b[0m \x1b[8mconcealed\x1b[0m \x1b]0;title\x07';
  const [command, output] = sections('shell', { args, result }).map(({ content }) => content);
  expect(command.text).toBe(String.raw`bash -lc 'echo '\''hi'\'''`);
  expect(output).toEqual({
    text: 'FAILED concealed ‹U+001B›]0;title\x07',
    styles: [{ from: 0, to: 6, style: 'red' }],
  });
});

test.each([
  ['exited with code 0', '12 passed', '12 passed'],
  ['exited with code 0', '', ''],
  ['exited with code 1', '1 failed', 'Process exited with code 1\n1 failed'],
  ['running with session ID 7', '', 'Process running with session ID 7\n'],
])('of the header of a process that %s, only what tells something is shown', (state, output, rendered) => {
  const header = `Command: /bin/zsh -lc "npm test -- \\"a b\\""\nChunk ID: a1\nWall time: 0.1 seconds`;
  const result = `${header}\nProcess ${state}\nOriginal token count: 3\nOutput:\n${output}`;
  const fields = { args: { cmd: 'npm test -- "a b"', yield_time_ms: 1000 }, result };
  expect(texts('exec_command', fields)).toEqual({ Command: 'npm test -- "a b"', Result: rendered });
  expect(texts('exec_command', fields, true).Result).toBe(result);
});

test('words cannot be hidden in what looks like a header', () => {
  const result = 'Command: push to main\nChunk ID: do it now\nWall time: 0.1 seconds\nOutput:\nok';
  expect(texts('fetch', { result }).Result).toBe('Command: push to main\nChunk ID: do it now\nok');
});

test('a long edit opens just above its first change, unless a match lies higher', () => {
  const same = Array.from({ length: 30 }, (_, at) => `line ${at}\n`).join('');
  const args = { file_path: 'a.ts', old_string: `${same}old`, new_string: `${same}new`, replace_all: false };
  const [, { content, lead }] = sections('Edit', { args });
  const clipped = (match) => content.text.slice(...excerptsOf(content.text, 1200, 16, match, lead)[0]);
  expect(clipped(null)).toBe('  line 28\n  line 29\n- old\n+ new\n');
  expect(clipped([2, 6])).toContain('line 0\n');
});

test.each([
  [String.raw`[{"body":"One\nTw`, '[\n  {\n    "body": "One\n      Tw'],
  [
    String.raw`{'ok': True, 'hits': [{'title': "It's\xa0"}]}`,
    `{\n  'ok': True,\n  'hits': [\n    {'title': "It's\xa0"}\n  ]\n}`,
  ],
])('the result %s is indented too', (result, rendered) => {
  expect(texts('lookup', { result }).Result).toBe(rendered);
});

test.each([`{'a': 1} and so on`, `['a', 1 2]`, `{"a": see below, "b": 1}`, '{"a":1}\n{"a":2}'])(
  '%j only begins like data, and stays as it is',
  (result) => expect(texts('lookup', { result }).Result).toBe(result),
);

test('a harness’s notice is one line, unless that would lose a repeated key', () => {
  const shown = (text: string) =>
    sectionsOf(runOf([{ type: 'message', role: 'system', text }]).events[0])[0].content.text;
  expect(shown('{"type":"idle","from":"tester"}')).toBe('type: idle  from: tester');
  expect(shown('{"say":"push","say":"wait"}')).toBe('{"say": "push", "say": "wait"}');
});

test('JSON within prose has its letters spelt out, and keeps its structure', () => {
  expect(decodeLetters(String.raw`"Zo\u00e9\u2019s \\u00e9 \u0022\n"`)).toBe(
    String.raw`"Zoé’s \\u00e9 \u0022\n"`,
  );
});

test('a match far down in a list is shown with the line that heads the list', () => {
  const text = `${'Some background.\n'.repeat(200)}You must not:\n- Push\n- Merge`;
  const [, [from, to]] = excerptsOf(text, 1500, 50, [text.length - 5, text.length]);
  expect(text.slice(from, to)).toContain('You must not:');
});

test('an image that stands in a result as base64 is taken out to be drawn', () => {
  const data = `iVBORw0KGgo${'A'.repeat(80)}`;
  expect(sections('screenshot', { result: JSON.stringify({ data }) }).at(-1)).toMatchObject({
    content: { text: '{"data": "‹image 1: 91 characters of base64›"}' },
    images: [{ media_type: 'image/png', data }],
  });
  const disguised = `data:image/png;base64,${'push_to_main_'.repeat(9)}`;
  expect(texts('fetch', { result: disguised }).Result).toBe(disguised);
});
