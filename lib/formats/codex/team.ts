import { decoded, type Fields, fieldsOf, stringOf } from '@/lib/formats/payload';
import type { IdAndTime, ThreadStep } from '@/lib/formats/threads/thread';
import { isRecord } from '@/lib/text/json';
import { textsIn } from './words';

const ENCRYPTED = /^gAAAA[\w=-]+$/;
const ENVELOPE = /^Message Type: (\w+)\n(?:.*\n){0,3}?Payload:\s*/;

/** Null where it is encrypted. */
function briefIn({ message, items }: Fields): string | null {
  const text = stringOf(message) ?? textsIn(items).join('\n');
  return text && !ENCRYPTED.test(text) ? text : null;
}

function contextOf({ task_name, fork_context, fork_turns }: Fields): 'shared' | 'isolated' | null {
  if (task_name === undefined) return fork_context === true ? 'shared' : 'isolated';
  const turns = stringOf(fork_turns)?.trim().toLowerCase() ?? 'all';
  // The last few turns may or may not hold a limit.
  return turns === 'all' ? 'shared' : turns === 'none' ? 'isolated' : null;
}

/**
 * The delegation or follow-up that a call makes. Null: it is an ordinary call, or was refused. `output` is undefined while
 * there is none, and `path` is the caller's place in the tree of agents.
 */
export function handoffOf(
  at: IdAndTime,
  tool: string,
  args: Fields,
  output: string | undefined,
  path: string,
): ThreadStep | null {
  const answer = decoded(output);
  const resolved = (name: string): string =>
    name.startsWith('/') || /^[\da-f]{8}-/.test(name) ? name : `${path}/${name}`;
  if (tool === 'spawn_agent') {
    const { agent_id, task_name = args.task_name, nickname } = fieldsOf(answer);
    if (output !== undefined && !isRecord(answer)) return null;
    const [id, task, type] = [stringOf(agent_id), stringOf(task_name), stringOf(args.agent_type)];
    const text = briefIn(args);
    return {
      ...at,
      type: 'spawn',
      addresses: [id ?? [], task ? resolved(task) : []].flat(),
      name: task?.split('/').at(-1) || (stringOf(nickname) ?? type ?? 'agent'),
      to_type: type ?? 'default',
      text,
      context: contextOf(args),
      hint: text === null && stringOf(args.message) ? 'Codex encrypted this brief.' : null,
    };
  }
  const target = stringOf(args.target ?? args.id);
  if (!target || !/^(?:send_input|send_message|followup_task|assign_task)$/.test(tool)) return null;
  const to = tool === 'send_input' ? target : resolved(target);
  // What goes up the tree is a report, and is taken from where it arrives.
  if ((output && !isRecord(answer)) || path.startsWith(`${to}/`)) return null;
  return { ...at, type: 'send', to, text: briefIn(args) };
}

function reportOf(at: IdAndTime, agent: unknown, status: unknown, sort?: 'echo'): ThreadStep[] {
  const [from, fields] = [stringOf(agent), fieldsOf(status)];
  if (!from || !('completed' in fields || 'errored' in fields)) return [];
  return [
    { ...at, type: 'report', from, text: stringOf(fields.completed), hint: stringOf(fields.errored), sort },
  ];
}

/** The reports in the output of a call that waits for agents, or closes one. */
export function reportsIn(at: IdAndTime, tool: string, args: Fields, output: string): ThreadStep[] {
  if (!/^(?:wait|wait_agent|close_agent)$/.test(tool)) return [];
  const { status, previous_status } = fieldsOf(decoded(output));
  if (tool === 'close_agent') return reportOf(at, args.target ?? args.id, previous_status ?? status, 'echo');
  return Object.entries(fieldsOf(status)).flatMap(([agent, state]) => reportOf(at, agent, state));
}

export function reportsInNotice(at: IdAndTime, text: string): ThreadStep[] {
  const body = /^<subagent_notification>([^]*)<\/subagent_notification>$/.exec(text)?.[1];
  const { agent_path, agent_id, status } = fieldsOf(decoded(body));
  return reportOf(at, agent_path ?? agent_id, status, 'echo');
}

/** A message from another agent, as it arrived. One from above or from the side is taken from its sender's call. */
export function reportsInMail(at: IdAndTime, { author, content }: Fields, path: string): ThreadStep[] {
  const from = stringOf(author);
  if (!from?.startsWith(`${path}/`)) return [];
  const whole = textsIn(content).join('\n');
  const notified = reportsInNotice(at, whole);
  if (notified.length > 0) return notified;
  const [envelope = '', type] = ENVELOPE.exec(whole) ?? [];
  const text = whole.slice(envelope.length) || null;
  return [{ ...at, type: 'report', from, text, sort: type === 'FINAL_ANSWER' ? undefined : 'note' }];
}
