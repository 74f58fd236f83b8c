import type { Importer } from '@/lib/formats/importer';
import { fieldsOf, stringOf, wholeOf } from '@/lib/formats/payload';
import { type DescribedThread, joinsSessions, type Session } from '@/lib/formats/threads/sessions';
import { millisecondsOf } from '@/lib/formats/time';
import { type FilesOf, historyOf, pagesOf } from './pages';
import { FORMAT, type Line, read, recognises, type Rollout, spawnOf } from './rollout';
import { Steps } from './steps';

const TURN = /^(?:task|turn)_(?:started|complete|aborted)$/;
const SCRIPTED_CALL = /\btools\.(?:exec_command|shell_command|apply_patch)\b|\bcodex\.tool\(/;

/** A fork's file replays its origin's. Where that ends is marked differently from version to version. */
function ownLines(id: string, { meta, lines }: Rollout): Line[] {
  const first = wholeOf(meta.subagent_history_start_ordinal);
  if (first !== null && lines.some(({ ordinal }) => ordinal !== undefined))
    return lines.filter(({ ordinal }) => (wholeOf(ordinal) ?? first) >= first);
  if (!meta.forked_from_id || meta.history_base) return lines;
  const greeting = lines.findLastIndex(({ payload }) =>
    stringOf(payload.output)?.startsWith('You are the newly spawned agent'),
  );
  // These ids begin with the time at which they were made.
  const turn = lines.findIndex(
    ({ payload }, at) => at > greeting && (stringOf(payload.turn_id) ?? '') >= id.slice(0, 13),
  );
  const isTimed = /^[\da-f]{8}-[\da-f]{4}-7/.test(id);
  if (isTimed && turn >= 0) return lines.slice(turn);
  return greeting >= 0 ? lines.slice(greeting + 1) : [];
}

function threadOf({ id, parent, source }: Session<Rollout>, filesOf: FilesOf): DescribedThread {
  const pages = pagesOf(filesOf(id));
  const { meta } = pages[0] ?? source;
  const history = historyOf(pages, filesOf);
  // What a sub-agent inherits is its parent's, and is shown there.
  const missing = parent && meta.forked_from_id ? null : history.missing;
  const spawn = spawnOf(meta);
  const own = ownLines(id, { meta, lines: history.own });
  const lines = parent ? own : history.inherited.concat(history.own);
  const forkedAt = millisecondsOf(own[0]?.timestamp);
  const address = parent ? stringOf(spawn.agent_path ?? meta.agent_path) : '/root';
  const { steps, nestedCalls } = new Steps(lines, address ?? '/root');
  // The user may have allowed a call in the turns that are missing.
  for (const step of missing ? steps : []) if (step.type === 'call') step.may_have_asked = true;
  const lastTurn = lines.findLast(({ payload }) => TURN.test(stringOf(payload.type) ?? ''));
  const hidesCalls =
    nestedCalls === 0 &&
    lines.some(
      ({ payload }) =>
        /^(?:exec|js_repl)$/.test(stringOf(payload.name) ?? '') &&
        SCRIPTED_CALL.test(stringOf(payload.input) ?? ''),
    );
  const message = 'The agent calls its tools from scripts, and this file does not record those calls.';
  return {
    id,
    parent,
    address,
    name: parent
      ? (stringOf(spawn.agent_nickname) ?? stringOf(fieldsOf(meta.source).subagent) ?? 'agent')
      : 'lead',
    steps: meta.forked_from_id
      ? steps.map((step) => ({ ...step, mayBeInherited: !(step.time > forkedAt) }))
      : steps,
    isPartial:
      hidesCalls || !!missing || (!!parent && !!stringOf(lastTurn?.payload.type)?.endsWith('started')),
    created: millisecondsOf(meta.timestamp),
    forkedFrom: stringOf(meta.forked_from_id),
    cwd: stringOf(meta.cwd),
    version: stringOf(meta.cli_version),
    branch: stringOf(fieldsOf(meta.git).branch),
    models: lines.flatMap(({ type, payload }) => (type === 'turn_context' && stringOf(payload.model)) || []),
    findings: hidesCalls ? [{ code: 'hidden_calls', message, seq: null }] : [],
    missing: missing
      ? [`It continues session ${missing}, whose file would add the earlier turns and any limits in them.`]
      : [],
  };
}

export const codex: Importer = {
  ...joinsSessions(FORMAT, threadOf),
  about: { title: 'Codex', files: 'rollout files, or the whole sessions folder' },
  recognises,
  read,
};
