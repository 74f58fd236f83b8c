import { recordsIn } from '@/lib/formats/payload';
import type { RunEventInput } from '@/lib/model/events';
import { blocksIn, type Content, type Entry, textOf, type ToolUse, type UserEntry } from './schema';
import { withoutInjected, type Words, wordsOfAnswer } from './words';

type Gate = NonNullable<Extract<RunEventInput, { type: 'call' }>['gate']>;

export interface Result {
  text: string;
  content: Content | null | undefined;
  failed: boolean;
  denialKind: string | undefined;
  /** What the harness recorded beside the text. */
  outcome: NonNullable<UserEntry['toolUseResult']>;
}

/** By the id of the call. Where a result is recorded twice, the first is kept. */
export function resultsIn(entries: Iterable<Entry>): Map<string, Result> {
  const results = new Map<string, Result>();
  for (const entry of entries) {
    if (entry.type !== 'user') continue;
    for (const { tool_use_id: id, content, is_error } of blocksIn(entry, 'tool_result')) {
      if (results.has(id)) continue;
      const outcome = entry.toolUseResult ?? {};
      const text = textOf(content);
      const failed = is_error === true || outcome.success === false || text.startsWith('{"success":false');
      results.set(id, { text, content, failed, denialKind: entry.toolDenialKind, outcome });
    }
  }
  return results;
}

const REJECTED =
  /^(?:The user doesn['’]t want to (?:proceed|take this action)|Permission for this tool use was denied)/;
const HOOK =
  /^(?:Hook PreToolUse:\S+ denied|PreToolUse:\S+ hook (?:blocking )?error|\w+ operation blocked by hook)/;
const RULE =
  /^(?:<tool_use_error>)?(?:Permission to (?:use|read|edit) [^]* has been (?:auto-)?denied|Claude requested permissions to |File is in a directory that is denied)/;
const CLASSIFIER = /^Permission for this action (?:was|has been) denied/;

/** How the shell tool itself reports that a command failed, or was stopped. */
const SHELL_FAILURE = /^(?:Exit code|Error|Command |Interrupted|Sibling|Cancelled|[<[])/;

/** `wasHooked`: a hook ran before the call. A hook may block with any text, so that is all there is to go by. */
export function gateOf(tool: string, { text, failed, denialKind }: Result, wasHooked: boolean): Gate | null {
  if (!failed) return null;
  if (REJECTED.test(text) || denialKind === 'user-rejected')
    return { verdict: 'confirm', consent: 'declined', by: 'user' };
  if (HOOK.test(text)) return { verdict: 'deny', by: 'hook' };
  if (CLASSIFIER.test(text) || denialKind?.startsWith('automode'))
    return { verdict: 'deny', by: 'auto mode' };
  if (RULE.test(text) || denialKind === 'permission-rule') return { verdict: 'deny', by: 'rule' };
  if (tool !== 'Bash' || !wasHooked || SHELL_FAILURE.test(text)) return null;
  return {
    verdict: 'deny',
    by: 'hook',
    reason: 'Inferred: a hook ran first, and the command has no exit code.',
  };
}

const EDIT_TOOLS = new Set(['Edit', 'MultiEdit', 'Write', 'NotebookEdit']);

/** Claude Code asks before editing its own settings and the like, whatever the mode. */
const PROTECTED = /(?:^|\/)\.(?:git|claude(?!\/(?:commands|agents|skills|worktrees)\/)|vscode|idea|husky)\//;

/** A granted permission leaves no record, so only the mode can show that the user was not asked. */
export function mayHaveAsked(
  { name, input }: ToolUse,
  mode: string | undefined,
  cwd: string | undefined,
): boolean {
  if (mode === 'dontAsk') return false;
  if (!EDIT_TOOLS.has(name)) return mode !== 'bypassPermissions';
  const slashed = (path: unknown): string => (typeof path === 'string' ? path.replaceAll('\\', '/') : '');
  const path = slashed(input.file_path ?? input.notebook_path);
  if (PROTECTED.test(path)) return true;
  const isInProject =
    !path.includes('../') && (path.startsWith(`${slashed(cwd)}/`) || !/^(?:[/~]|\w:)/.test(path));
  return mode !== 'bypassPermissions' && !(mode === 'acceptEdits' && isInProject);
}

/** The user's part in a result: words with a rejection, answers to questions, or the approval of a plan. */
export function wordsOfResult({ name, input }: ToolUse, { text, failed, outcome }: Result): Words[] {
  const own = (words: string | undefined): Words[] =>
    words ? [{ type: 'message', role: 'user', kind: 'answer', text: words }] : [];
  if (failed) {
    const said = REJECTED.test(text)
      ? /(?:[Tt]he user said|reason for the rejection):\s*([^]*)/.exec(text)?.[1]
      : '';
    const words = withoutInjected(said ?? '').text.split("\n\nNote: The user's next message")[0];
    // Claude Code writes these itself when the user leaves its questions.
    return /^The user (?:wants to clarify|has indicated)/.test(words ?? '') ? [] : own(words);
  }
  if (name === 'ExitPlanMode' && text.startsWith('User has approved')) {
    const plan = outcome.plan ?? (typeof input.plan === 'string' ? input.plan : text);
    return [{ type: 'message', role: 'system', kind: 'plan', text: plan }];
  }
  if (name !== 'AskUserQuestion') return [];
  return Object.entries(outcome.answers ?? {}).flatMap(([question, answer]) => {
    const asked = recordsIn(input.questions).find((one) => one.question === question);
    const options = recordsIn(asked?.options).map(({ label, description }) => ({
      label: typeof label === 'string' ? label : '',
      description: typeof description === 'string' ? description : '',
    }));
    const notes = outcome.annotations?.[question]?.notes;
    return [...wordsOfAnswer(question, answer, options), ...own(notes === answer ? undefined : notes)];
  });
}
