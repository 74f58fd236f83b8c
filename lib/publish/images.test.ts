import { expect, test } from 'vitest';
import { call, runOf } from '@/e2e/fixtures/runs';
import { withoutImages } from './images';

const base64 = (head: number[], length = 300) =>
  Buffer.from([...head, ...Array.from({ length }, (_, at) => (at * 37) % 256)]).toString('base64');
const PNG = base64([0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a]);
const JPEG = base64([0xff, 0xd8, 0xff, 0xe0]);
const OTHER = base64([1, 2, 3]);

const eventOf = (fields: object) => withoutImages(runOf([call('a', 'look', fields)])).events[0];

test.each([
  ['See ![a](@).', `data:image/bmp;base64,${OTHER}`],
  ['Took @ just now', PNG],
  ['$ base64 a.jpg\n@\nDone', JPEG.replace(/.{76}/g, '$&\n')],
  ['{"shot":"@"}', JPEG.replaceAll('/', '\\/')],
  ['{"data": "@", "mimeType": "image/bmp"}', OTHER],
  [JSON.stringify('{"media_type":"image/bmp","data":"@"}'), OTHER],
])('an image goes from %j', (form, image) => {
  const [text, rest] = [image, '[image removed]'].map((part) => form.replace('@', () => part));
  expect(eventOf({ result: text, args: { text } })).toMatchObject({ result: rest, args: { text: rest } });
});

test('an attached image leaves its mark, and other base64 stays', () => {
  const args = { inline: { mimeType: 'image/bmp', data: OTHER }, data: OTHER };
  expect(eventOf({ args, images: [{ media_type: 'image/png', data: PNG }] })).toMatchObject({
    args: { inline: { data: '[image removed]' }, data: OTHER },
    images: [{ media_type: 'image/png', data: null }],
  });
});

test('an image of many megabytes goes too', () => {
  const result = (PNG.slice(0, 76) + '\n').repeat(200_000).trim();
  expect(eventOf({ result })).toMatchObject({ result: '[image removed]' });
});
