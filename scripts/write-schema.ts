import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { format, resolveConfig } from 'prettier';
import { formatsOfTraces } from '@/lib/importers/registry';
import { runJsonSchema } from '@/lib/trace/json-schema';

const FILES = { 'docs/run.schema.json': runJsonSchema(), 'lib/importers/formats.json': formatsOfTraces() };

for (const [path, content] of Object.entries(FILES)) {
  const filepath = fileURLToPath(new URL(`../${path}`, import.meta.url));
  writeFileSync(
    filepath,
    await format(JSON.stringify(content), { ...(await resolveConfig(filepath)), filepath }),
  );
}
