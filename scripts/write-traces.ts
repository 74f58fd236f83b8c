import { writerInto } from '@/cli/files';
import { northstarFiles } from '@/lib/demo/northstar/traces';

const write = writerInto('traces/northstar');
for (const [name, content] of Object.entries(await northstarFiles())) await write(name, content);
