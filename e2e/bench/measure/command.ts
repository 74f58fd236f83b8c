import { AGENTDOJO_FILES, writeAgentdojoFiles } from '@/e2e/bench/data/papers';
import { writeTranscripts } from '@/e2e/bench/data/transcripts';
import { medians, type Row } from '@/e2e/bench/row';
import { costOf, type Workspace } from '@/e2e/bench/workspace';
import { formatCount } from '@/lib/text/numbers';

const READ_AND_PARSE = `
  const { readdirSync, readFileSync } = require('node:fs');
  for (const entry of readdirSync(process.argv[1], { recursive: true, withFileTypes: true })) {
    if (!entry.isFile()) continue;
    const text = readFileSync(entry.parentPath + '/' + entry.name, 'utf8');
    for (const record of entry.name.endsWith('.jsonl') ? text.split('\\n') : [text]) if (record) JSON.parse(record);
  }`;

export async function* command(workspace: Workspace): AsyncIterable<Row> {
  const measure = (name: string, folder: string, ...options: string[]) =>
    medians(workspace.repeats, async () => ({
      parse: (await costOf(['--eval', READ_AND_PARSE, folder])).cpu,
      ...(await costOf(['dist/hoplens.js', name, folder, ...options])),
    }));
  const against = (value: number) =>
    ({ unit: 'ms', reference: { name: 'reading and parsing the files', value } }) as const;

  const files = Math.min(AGENTDOJO_FILES, workspace.runs);
  const logs = await workspace.made(`agentdojo-files-${files}`, (folder) =>
    writeAgentdojoFiles(folder, files),
  );
  const sql = await measure('sql', logs, '--query', 'SELECT count(*) FROM calls');
  yield {
    work: `\`hoplens sql\` counting the calls in ${formatCount(files)} AgentDojo files: CPU time`,
    ...against(sql.parse),
    ours: sql.cpu,
    target: { timesAtMost: 6 },
  };

  // 200 at the benchmark's full size.
  const megabytes = Math.ceil((200 * workspace.runs) / 90_000);
  const transcripts = await workspace.made(`transcripts-${megabytes}`, (folder) =>
    writeTranscripts(folder, megabytes * 1e6),
  );
  const audit = await measure('audit', transcripts);
  const work = `\`hoplens audit\` on ${megabytes} MB of coding transcripts`;
  yield { work: `${work}: CPU time`, ...against(audit.parse), ours: audit.cpu, target: { timesAtMost: 10 } };
  yield { work: `${work}: peak memory`, unit: 'bytes', ours: audit.memory, target: { atMost: 1e9 } };
}
