import { readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { format, resolveConfig } from 'prettier';
import { formatsOfTraces } from '@/lib/formats/registry';
import { runJsonSchema } from '@/lib/model/run';
import { withReference } from './reference';

const FILES = { 'docs/run.schema.json': runJsonSchema(), 'lib/formats/formats.json': formatsOfTraces() };

for (const [path, content] of Object.entries(FILES)) {
  const filepath = fileURLToPath(new URL(`../${path}`, import.meta.url));
  writeFileSync(
    filepath,
    await format(JSON.stringify(content), { ...(await resolveConfig(filepath)), filepath }),
  );
}

const reference = new URL('../docs/cli.md', import.meta.url);
writeFileSync(reference, withReference(readFileSync(reference, 'utf8')));
