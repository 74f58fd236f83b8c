import { injectedIn, subAgentOf } from '@/lib/formats/chat/harness';
import { readContent } from '@/lib/formats/chat/messages';
import { resultOf } from '@/lib/formats/chat/results';
import { asText, decoded, fieldsOf, stringOf, wholeOf } from '@/lib/formats/payload';
import {
  type IdAndTime,
  notice,
  type Said,
  type ThreadStep,
  type Thread,
  withResponse,
} from '@/lib/formats/threads/thread';
import { millisecondsOf } from '@/lib/formats/time';
import { fileName } from '@/lib/io/paths';
import type { AtifStep, Reference, Result, Trajectory } from './schema';
import { placeSidechain, sidechainOf } from './sidechains';

export interface Document {
  file: string;
  trajectory: Trajectory;
}

/** Finds the file that a document names. */
export type Lookup = (from: Document, path: string, session?: string | null) => Document | undefined;

/** Terminus wraps the task in its own prompt. */
const WRAPPED_TASK = /^([^]*\nTask Description:)\n([^]*)\n(Current terminal state:[^]*)$/;
const BY_HARNESS = 'The harness started this agent, not the model.';

export const textIn = (content: unknown): string => readContent(content)?.text.trim() ?? '';

const resultsOf = ({ observation }: AtifStep): Result[] => observation?.results ?? [];
const textOfAll = (steps: readonly AtifStep[]): string =>
  steps.map(({ message }) => textIn(message)).join('\n\n');

/** Reads a trajectory, its continuations and its sub-agents into threads. */
export class Threads {
  readonly lead: Thread;
  readonly children: Thread[] = [];
  /** The files that are named and not loaded. */
  readonly absent = new Set<string>();
  hidesCalls = false;
  private readonly seen = new Set<Trajectory>();
  private readonly background = new Set<ThreadStep>();
  private readonly started = new Set<string>();

  constructor(
    root: Document,
    private readonly lookup: Lookup,
  ) {
    this.lead = this.threadOf(root, 'lead', true);
  }

  private threadOf(first: Document, id: string, isLead: boolean): Thread {
    const thread: Thread = { id, name: first.trajectory.agent.name, steps: [] };
    const all: { step: AtifStep; document: Document; id: string }[] = [];
    for (
      let document: Document | undefined = first, nth = 0;
      document && !this.seen.has(document.trajectory);
      nth++
    ) {
      const { steps, continued_trajectory_ref: next }: Trajectory = document.trajectory;
      this.seen.add(document.trajectory);
      for (const [at, step] of steps.entries())
        all.push({ step, document, id: `step ${nth > 0 ? `${nth}.` : ''}${at + 1}` });
      document = next ? this.find(document, next) : undefined;
      if (next && !document) thread.isPartial = true;
    }

    // A sub-agent's own file may be marked throughout.
    const sidechain = sidechainOf(isLead ? all.map(({ step }) => step) : []);
    const side: ThreadStep[] = [];
    let resumeAt = 0;
    for (const [index, { step, document, id }] of all.entries()) {
      const at = { id, time: millisecondsOf(step.timestamp) };
      const { type, boundary } = fieldsOf(step.extra?.context_management);
      if (sidechain.has(step)) side.push(...this.stepsOf(at, document, step, true));
      // Copies are no new events, but without the file before them they are all that there is of the request.
      else if (step.is_copied_context) {
        if (isLead && document === first && index === resumeAt++)
          thread.steps.push(...saidIn(at, step, index > 0));
      } else if (type === 'compaction' || type === 'pruning') {
        // What the agent goes on with is in the step's result, or is then given to it as copies or in the user's role.
        resumeAt = all.findIndex(
          (later, n) => n > index && later.step.source === 'agent' && !later.step.is_copied_context,
        );
        if (resumeAt < 0) resumeAt = all.length;
        const given = all.slice(index + 1, resumeAt).map((later) => later.step);
        const summary = resultsOf(step).map(({ content }) => textIn(content));
        const text = [...summary, textOfAll(given)].join('\n\n').trim() || null;
        // Some harnesses keep the task without repeating it here.
        const isWhole =
          given.some((one) => one.is_copied_context) || (boundary === 'replace' && summary.some(Boolean));
        if (summary.some(Boolean)) resumeAt = 0;
        thread.steps.push(
          ...resultsOf(step).flatMap((result) => this.delegations(at, document, result, step)),
        );
        thread.steps.push({ ...at, type: 'compaction', text, context: isWhole ? 'isolated' : 'shared' });
      } else if (index >= resumeAt) thread.steps.push(...this.stepsOf(at, document, step));
    }
    if (side.length > 0) this.children.push(...placeSidechain(thread, side, this.background));
    if (thread.steps.some((step) => step.type === 'message' && step.kind === 'output'))
      this.hidesCalls = thread.isPartial = true;
    return thread;
  }

  private find(from: Document, path: string, session?: string | null): Document | undefined {
    const found = this.lookup(from, path, session);
    if (!found) this.absent.add(path);
    return found;
  }

  private stepsOf(at: IdAndTime, document: Document, step: AtifStep, isSide = false): ThreadStep[] {
    const { tool_calls: calls, metrics } = step;
    const results = resultsOf(step);
    const unnamed = results.filter(({ source_call_id }) => !source_call_id);
    const used = new Set<Result>();
    const called = calls.flatMap(
      ({ tool_call_id: id, function_name: tool, arguments: given }, nth): ThreadStep[] => {
        const named = results.filter(({ source_call_id }) => id && source_call_id === id);
        // One result without an id may answer several calls at once, and then shows the success of none.
        const own =
          named.length > 0
            ? named
            : calls.length === 1
              ? unnamed
              : unnamed.length === calls.length
                ? unnamed.slice(nth, nth + 1)
                : [];
        for (const result of own) used.add(result);
        const [place, args] = [{ ...at, id: id ?? `${at.id}:call` }, decoded(given)];
        const delegations = own.flatMap((result) => this.delegations(place, document, result, step, args));
        if (delegations.length > 0) return delegations;
        const result = own.length > 0 ? own.map(({ content }) => textIn(content)).join('\n') : null;
        const isFlagged = [...own, ...(calls.length === 1 ? [step] : [])].some(({ extra }) =>
          [extra?.is_error, extra?.tool_result_is_error, fieldsOf(extra?.metadata).is_error].includes(true),
        );
        const succeeded = isFlagged ? false : result === null ? null : resultOf(result, tool).succeeded;
        const started = succeeded === false ? null : subAgentOf(tool, args);
        if (started) {
          const { isBackground, ...brief } = started;
          const spawn: ThreadStep = { ...place, ...brief, type: 'spawn', addresses: [place.id] };
          if (isBackground) this.background.add(spawn);
          return isBackground || result === null
            ? [spawn]
            : [spawn, { ...at, type: 'report', from: place.id, text: result }];
        }
        // The format has no field for approvals.
        return [{ ...place, type: 'call', tool, args, result, succeeded, may_have_asked: true }];
      },
    );
    const others = results
      .filter((result) => !used.has(result))
      .flatMap((result): ThreadStep[] => {
        const [delegations, text] = [this.delegations(at, document, result, step), textIn(result.content)];
        const kind = step.source === 'agent' ? 'output' : undefined;
        return delegations.length > 0 || !text
          ? delegations
          : [{ ...notice(text, kind), ...at, id: `${at.id}:result` }];
      });
    const cached = wholeOf(metrics?.cached_tokens);
    const prompt = wholeOf(metrics?.prompt_tokens);
    return withResponse([...saidIn(at, step, isSide), ...called, ...others], {
      reasoning: step.reasoning_content,
      tokens: metrics && {
        input: prompt && wholeOf(prompt - (cached ?? 0)),
        output: wholeOf(metrics.completion_tokens),
        cache_read: cached,
      },
    });
  }

  private delegations(
    at: IdAndTime,
    document: Document,
    result: Result,
    step: AtifStep,
    args?: unknown,
  ): ThreadStep[] {
    const { prompt, task, message, instruction, input, subagent_type } = fieldsOf(args);
    const given = Object.keys(fieldsOf(args)).length > 0 ? asText(args) : undefined;
    const text = stringOf(prompt ?? task ?? instruction ?? message ?? input) ?? given;
    return result.subagent_trajectory_ref.flatMap((reference): ThreadStep[] => {
      const address = reference.trajectory_id ?? reference.trajectory_path ?? reference.session_id ?? at.id;
      const answer = textIn(result.content);
      const report: ThreadStep[] =
        answer && step.source === 'agent' ? [{ ...at, type: 'report', from: address, text: answer }] : [];
      if (this.started.size === this.started.add(address).size)
        return [{ ...at, type: 'send', to: address, text: text ?? null }, ...report];

      const found = this.childOf(document, reference);
      const child = found && this.threadOf(found, address, false);
      if (child) this.children.push(child);
      // A report has no time of its own.
      for (const one of report) one.time = child?.steps.at(-1)?.time ?? at.time;
      const steps = found?.trajectory.steps ?? [];
      const opening = steps.findIndex((one) => one.source === 'agent' && !one.is_copied_context);
      const isShared = steps.some((one) => one.is_copied_context);
      const spawn: ThreadStep = {
        ...at,
        type: 'spawn',
        addresses: [address],
        name: stringOf(subagent_type) ?? child?.name ?? fileName(address),
        text,
        prompt: isShared ? textOfAll(steps.slice(0, opening < 0 ? undefined : opening)) : undefined,
        context: child ? (isShared ? 'shared' : 'isolated') : null,
        hint: step.source === 'agent' ? null : BY_HARNESS,
      };
      return [spawn, ...report];
    });
  }

  private childOf(
    document: Document,
    { trajectory_id, trajectory_path, session_id }: Reference,
  ): Document | undefined {
    const trajectory = document.trajectory.subagent_trajectories?.find((one) =>
      trajectory_id ? one.trajectory_id === trajectory_id : !trajectory_path && one.session_id === session_id,
    );
    if (trajectory) return { file: document.file, trajectory };
    return trajectory_path ? this.find(document, trajectory_path, session_id) : undefined;
  }
}

/** `isHarness`: the user's role is known not to be the user here. */
function saidIn(at: IdAndTime, { source, message }: AtifStep, isHarness: boolean): ThreadStep[] {
  const { text = '', images = [] } = readContent(message) ?? {};
  if (!text.trim() && images.length === 0) return [];
  const injected = source === 'user' ? injectedIn(text) : null;
  const role = source === 'user' && (isHarness || injected) ? 'system' : source;
  const [, before, task = text, after] = (role === 'user' && WRAPPED_TASK.exec(text)) || [];
  const said: Said = { type: 'message', role, text: task.trim(), ...injected };
  return [
    ...(before ? [{ ...notice(`${before} …\n\n${after}`), ...at, id: `${at.id}:prompt` }] : []),
    { ...said, ...at, ...(images.length > 0 && { images }) },
  ];
}
