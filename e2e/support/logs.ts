import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { unpackTar } from 'modern-tar';
import { corpusPath } from './corpus';

/** The corpus's logs in these formats: what is expected of each, and its files' contents by path. */
export async function corpusLogs(...formats: string[]) {
  const expected = JSON.parse(readFileSync(corpusPath('logs/expected.json'), 'utf8'));
  const archive = await unpackTar(gunzipSync(readFileSync(corpusPath('logs/files.tar.gz'))));
  const bytesOf = (path: string) => archive.find(({ header }) => header.name.endsWith(path))!.data!;
  return (Object.values(expected).find(Array.isArray) ?? [])
    .filter(({ format }) => formats.includes(format))
    .map((entry) => ({
      entry,
      contents: Object.fromEntries(entry.files.map((path: string) => [path, bytesOf(path)])),
    }));
}
