import { expect, test } from 'vitest';
import { call, runOf } from '@/e2e/fixtures/runs';
import { excerptsOf } from './excerpts';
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

test('a clipped output begins after its harness’s header, unless a match lies there', () => {
  const result = 'Chunk ID: a1\nWall time: 0.1 seconds\nProcess exited with code 0\nOutput:\n12 passed';
  const { lead } = sections('exec_command', { result }).at(-1);
  const clipped = (match) => excerptsOf(result, 400, 5, match, lead).map((part) => result.slice(...part));
  expect(clipped(null)).toEqual(['12 passed']);
  expect(clipped([0, 5])).toEqual([result]);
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
