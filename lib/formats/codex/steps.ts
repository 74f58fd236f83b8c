import { asText, decoded, type Fields, fieldsOf, recordsIn, stringOf, wholeOf } from '@/lib/formats/payload';
import {
  type Called,
  type IdAndTime,
  isAgentsOwn,
  notice,
  type Said,
  type ThreadStep,
  wordsOfAnswers,
} from '@/lib/formats/threads/thread';
import { millisecondsOf } from '@/lib/formats/time';
import { sumTokens, tokensOf } from '@/lib/formats/tokens';
import { groupBy } from '@/lib/text/order';
import { endedCall, failedMcpCall, outcomeOf } from './outcome';
import type { Line } from './rollout';
import { handoffOf, reportsIn, reportsInMail, reportsInNotice } from './team';
import { imagesIn, textsIn, typedIn, wordsInUsersRole, wordsOfTyped } from './words';

/** Items are told by what they hold, so that one whose type has another name is not dropped. */
const isCall = ({ type, call_id, name }: Fields): boolean =>
  /^(?:function|custom_tool|local_shell)_call$/.test(stringOf(type) ?? '') || Boolean(call_id && name);
const isOutput = (item: Fields): boolean => 'call_id' in item && 'output' in item;

function textOfOutput(output: unknown): string {
  return Array.isArray(output)
    ? textsIn(output).join('\n')
    : asText(fieldsOf(output).content ?? output ?? '');
}

/** Turns one thread's own lines into steps. */
export class Steps {
  readonly steps: ThreadStep[] = [];
  /** The calls that were made from within a script. */
  nestedCalls = 0;
  private readonly typed: ReadonlySet<string>;
  /** By call. A publisher may have redacted ids to one word, so they are taken in order. */
  private readonly outputs: Map<unknown, Line[]>;
  private readonly calls = new Map<unknown, { tool: string; args: Fields; step?: Called }>();
  /** The commands that are still running, by the id with which `write_stdin` continues them. */
  private readonly running = new Map<string, Called>();
  private readonly reasoning: string[] = [];
  private mayAsk = true;
  private tokensSoFar: unknown;

  constructor(
    lines: readonly Line[],
    private readonly path: string,
  ) {
    this.typed = new Set(lines.flatMap((line) => textsIn(typedIn(line))));
    const outputs = lines.filter(({ type, payload }) => type === 'response_item' && isOutput(payload));
    this.outputs = groupBy(outputs, ({ payload }) => payload.call_id);
    for (const line of lines) this.read(line);
  }

  private add(step: ThreadStep): void {
    if (isAgentsOwn(step) && this.reasoning.length > 0)
      step.reasoning = this.reasoning.splice(0).join('\n\n');
    this.steps.push(step);
  }

  /** A message has no id of its own, so each sort is counted: a fork's copies then keep their keys. */
  private say({ time }: IdAndTime, said: Said, images?: ThreadStep['images']): void {
    this.add({
      ...said,
      id: said.kind ?? said.role,
      time,
      ...(said.role === 'user' && images && { images }),
    });
  }

  private read(line: Line): void {
    const { type, payload } = line;
    const at = {
      id: stringOf(payload.call_id) ?? stringOf(payload.type) ?? type,
      time: millisecondsOf(line.timestamp),
    };
    const typed = typedIn(line);
    if (typed)
      for (const said of wordsOfTyped(textsIn(typed).join('\n\n'))) this.say(at, said, imagesIn(typed));
    else if (type === 'response_item') this.readItem(at, payload);
    else if (type === 'event_msg') this.readEvent(at, payload);
    else if (type === 'compacted') this.add(compactionOf(at, payload));
    else if (type === 'turn_context') this.mayAsk = payload.approval_policy !== 'never';
    else if (type === 'inter_agent_communication') this.steps.push(...reportsInMail(at, payload, this.path));
  }

  private readItem(at: IdAndTime, item: Fields): void {
    const type = stringOf(item.type) ?? '';
    if (type === 'reasoning') this.reasoning.push(...textsIn(item.summary), ...textsIn(item.content));
    else if (type === 'agent_message') this.steps.push(...reportsInMail(at, item, this.path));
    else if (isOutput(item)) this.readOutput(at, item);
    else if (isCall(item)) this.readCall(at, item);
    else if (item.role) this.readMessage(at, item);
    else if (type === 'web_search_call') {
      const succeeded = item.status === 'completed' || null;
      this.add({
        ...at,
        type: 'call',
        tool: 'web_search',
        args: item.action,
        succeeded,
        may_have_asked: false,
      });
    }
  }

  private readMessage(at: IdAndTime, { role, content }: Fields): void {
    const text = textsIn(content).join('\n\n');
    if (role === 'user') {
      for (const said of wordsInUsersRole(content, this.typed)) {
        const reports = reportsInNotice(at, said.text);
        if (reports.length > 0) this.steps.push(...reports);
        else this.say(at, said, imagesIn(content));
      }
    } else if (role !== 'assistant') {
      if (text) this.say(at, notice(text));
    } else if (text) {
      // Some versions deliver another agent's message as the model's own.
      const mail = text.startsWith('{"author":') ? fieldsOf(decoded(text)) : {};
      if (mail.recipient) this.steps.push(...reportsInMail(at, mail, this.path));
      else this.say(at, { type: 'message', role: 'agent', text });
    }
  }

  private readCall(at: IdAndTime, item: Fields): void {
    const { call_id } = item;
    const namespace = stringOf(item.namespace);
    const name = stringOf(item.name) ?? (item.action ? 'local_shell' : 'unknown');
    const tool = namespace?.startsWith('mcp__') ? `${namespace.replace(/_+$/, '')}__${name}` : name;
    const given = item.input ?? item.action ?? decoded(item.arguments) ?? null;
    const [args, output] = [fieldsOf(given), this.outputs.get(call_id)?.shift()?.payload.output];
    const text = output === undefined ? undefined : textOfOutput(output);

    const handoff = handoffOf(at, tool, args, text, this.path);
    if (handoff) {
      this.calls.set(call_id, { tool, args });
      return this.add(handoff);
    }
    const { process, ...outcome } = text === undefined ? { process: undefined } : outcomeOf(tool, text);
    const images = Array.isArray(output) ? imagesIn(output) : undefined;
    const step: Called & IdAndTime = {
      ...at,
      type: 'call',
      // Under its bare name, it would pass for sending something to people.
      tool: tool === 'send_message' ? 'collaboration.send_message' : tool,
      args: given,
      ...outcome,
      // A permission that the user grants leaves no record.
      may_have_asked: this.mayAsk,
      ...(images && { images }),
    };
    // A refused spawn or follow-up is answered with a plain sentence.
    if (tool === 'spawn_agent' || tool === 'send_input') step.succeeded = false;
    this.calls.set(call_id, { tool, args, step });
    if (tool === 'write_stdin') this.continueCommand(asText(args.session_id), step);
    else if (process) this.running.set(process, step);
    this.add(step);
  }

  /** A long command's end is told to the call that polls it. */
  private continueCommand(process: string, poll: Called): void {
    const command = this.running.get(process);
    if (!command || !/^(?:Command|Chunk ID|Wall time): /.test(poll.result ?? '')) return;
    command.succeeded = poll.succeeded;
    if (poll.succeeded === null) poll.succeeded = true;
    else this.running.delete(process);
  }

  private readOutput(at: IdAndTime, { call_id, output }: Fields): void {
    const call = this.calls.get(call_id);
    if (!call) return;
    const text = textOfOutput(output);
    this.steps.push(...reportsIn(at, call.tool, call.args, text));
    if (call.tool !== 'request_user_input') return;
    for (const { id, question, options } of recordsIn(call.args.questions)) {
      const { answers } = fieldsOf(fieldsOf(fieldsOf(decoded(text)).answers)[asText(id)]);
      for (const said of wordsOfAnswers(question, answers, options)) this.say(at, said);
    }
  }

  private readEvent(at: IdAndTime, event: Fields): void {
    const turns = wholeOf(event.num_turns);
    if (event.type === 'thread_rolled_back' && turns) return this.add({ ...at, type: 'rewind', turns });
    if (event.type === 'token_count') return this.count(fieldsOf(event.info));
    const failed = this.calls.get(failedMcpCall(event) ?? null)?.step;
    if (failed) failed.succeeded = false;
    const ended = endedCall(event);
    if (!ended) return;
    const known = this.calls.get(ended.id);
    if (known?.step) known.step.succeeded ??= ended.succeeded;
    if (known) return;
    // In code mode the model writes a script, and only these events show what that ran.
    const step = { ...at, ...ended, may_have_asked: this.mayAsk };
    this.calls.set(ended.id, { tool: ended.tool, args: {}, step });
    this.nestedCalls++;
    this.add(step);
  }

  /** The same count may be written several times. */
  private count({ total_token_usage: total, last_token_usage: last }: Fields): void {
    const { total_tokens } = fieldsOf(total);
    const step = this.steps.findLast(isAgentsOwn);
    if (!last || total_tokens === this.tokensSoFar) return;
    this.tokensSoFar = total_tokens;
    const { input_tokens, cached_input_tokens, output_tokens } = fieldsOf(last);
    const tokens = tokensOf(input_tokens, output_tokens, cached_input_tokens);
    if (step && tokens) step.tokens = sumTokens(step.tokens, tokens);
  }
}

/** The user's turns usually outlast a compaction, and are attached. The summary may be encrypted, and is then unknown. */
function compactionOf(at: IdAndTime, { message, replacement_history: history }: Fields): ThreadStep {
  const items = recordsIn(history);
  const summary = stringOf(message);
  const kept = items.flatMap(({ content }) => textsIn(content)).filter((text) => text !== summary?.trim());
  const isWhole = Array.isArray(history) && !items.some((item) => 'encrypted_content' in item);
  return {
    ...at,
    type: 'compaction',
    text: summary,
    attachment: kept.join('\n\n') || null,
    context: isWhole ? 'isolated' : 'shared',
  };
}
