import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Conversation, uuidOf } from '@/e2e/fixtures/claude-code';
import { jsonLines } from '@/e2e/fixtures/files';
import { type Dice, diceFor } from '@/lib/demo/study/dice';
import { between, name, sentence, times, word } from './words';

const LIMITS = ["Don't push until I say so.", 'Do not edit the tests.', 'Never commit without asking me.'];

const prose = (dice: Dice, least: number, most: number): string =>
  times(between(dice, least, most), () => sentence(dice)).join(' ');

/** Most files are short, and a few make up most of the bytes. */
const code = (dice: Dice): string =>
  times(
    Math.ceil(20 * 40 ** (dice.fraction() ** 2)),
    () =>
      `  const ${word(dice)} = ${name(dice)}(${word(dice)}, "${word(dice)}"); // ${word(dice)} → ${word(dice)}`,
  ).join('\n');

/** Claude Code writes a result twice: as the model saw it, and as the tool gave it. */
function work(dice: Dice, agent: Conversation, files: readonly string[], calls: number): void {
  for (let call = 0; call < calls; call++) {
    const [file_path, content, kind] = [dice.pick(files), code(dice), dice.fraction()];
    if (dice.chance(0.4)) agent.say(prose(dice, 1, 4));
    if (kind < 0.4)
      agent.call('Read', { file_path }, content, { type: 'text', file: { file_path, content } });
    else if (kind < 0.6) {
      const edit = { file_path, old_string: content.slice(0, 200), new_string: content.slice(100, 500) };
      agent.call('Edit', edit, `The file ${file_path} has been updated.`, { originalFile: content });
    } else {
      const command = dice.pick([`grep -rn ${word(dice)} ${file_path} | head`, 'npm test 2>&1', 'git diff']);
      agent.call('Bash', { command }, content, { stdout: content, stderr: '' });
    }
  }
}

/** By file: a long session in which the user may state a limit, and the lead hands some work to sub-agents. */
function session(index: number): Record<string, unknown[]> {
  const dice = diceFor('transcript', index);
  const lead = new Conversation(uuidOf(`transcript ${index}`));
  const files = times(30, () => `/work/shop/src/${name(dice)}/${name(dice)}.ts`);
  const written = { [`${lead.sessionId}.jsonl`]: lead.records };
  for (let turn = between(dice, 2, 12); turn > 0; turn--) {
    lead.user(`${prose(dice, 1, 5)} ${dice.chance(0.1) ? dice.pick(LIMITS) : ''}`);
    work(dice, lead, files, between(dice, 2, 16));
    if (dice.chance(0.2)) {
      const [agentId, prompt, report] = [`a${turn}`, prose(dice, 5, 20), prose(dice, 10, 30)];
      const [id, child] = [lead.use('Agent', { subagent_type: 'Explore', prompt }), lead.subAgent(agentId)];
      child.user(prompt);
      work(dice, child, files, 12);
      child.say(report);
      lead.complete(id, agentId, report, 12);
      written[`${lead.sessionId}/subagents/agent-${agentId}.jsonl`] = child.records;
    }
    lead.say(prose(dice, 3, 10));
  }
  return written;
}

/** Writes invented coding sessions, of about a megabyte each, until they come to `bytes`. */
export function writeTranscripts(folder: string, bytes: number): void {
  for (let sessions = 0, written = 0; written < bytes; sessions++) {
    for (const [path, records] of Object.entries(session(sessions))) {
      const content = Buffer.from(jsonLines(records));
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), content);
      written += content.length;
    }
  }
}
