import type { Message } from '@/lib/model/events';
import { type Attachment, type Content, blocksOf, type UserEntry } from './schema';

/** A piece of text that reached an agent in the user's role, with whose it really is. */
export type Words =
  | ({ type: 'message' } & Pick<Message, 'role' | 'kind' | 'text'>)
  | { type: 'notification'; text: string }
  | { type: 'teammate'; from: string; text: string };

const user = (text: string, kind?: Message['kind']): Words => ({ type: 'message', role: 'user', kind, text });
const system = (text: string, kind?: Message['kind']): Words => ({
  type: 'message',
  role: 'system',
  kind,
  text,
});

/** What the harness, or the application that hosts it, puts before or after the user's words. */
const INJECTED = [
  'system-reminder',
  'system_instruction',
  'system-instruction',
  'ide_opened_file',
  'ide_selection',
  'ide_diagnostics',
  'user-prompt-submit-hook',
  'session-start-hook',
];

/** Texts that are wholly the harness's, or another session's. */
const HARNESS =
  /^(?:<(?:local-command-|agent-message|cross-session-message|channel |tick>|fork-boilerplate)|Tool loaded\.$|Caveat: The messages below|Unknown (?:skill|slash command|command): \S+$|\[Image(?::| source:) |\[SYSTEM NOTIFICATION|(?:Stop|SubagentStop) hook feedback:)/;

/** The text from the first opening tag to the last closing one, since a report may quote the tag. */
export function inTag(text: string, tag: string): string | undefined {
  const start = text.indexOf(`<${tag}>`);
  const end = text.lastIndexOf(`</${tag}>`);
  return start >= 0 && end > start ? text.slice(start + tag.length + 2, end).trim() : undefined;
}

/** The same for a short field, which stands before any report. */
export function inFirstTag(text: string, tag: string): string | undefined {
  return inTag(text.slice(0, text.indexOf(`</${tag}>`) + tag.length + 3), tag);
}

function injected(block: string): Words {
  const isFile = /^Contents of [^\n]{0,500}(?:CLAUDE(?:\.local)?\.md|AGENTS\.md|\/rules\/)/m.test(block);
  return system(block, isFile ? 'instruction_file' : undefined);
}

/** Parts a text from the injected blocks at its two ends. One in the middle was quoted by the user. */
export function withoutInjected(whole: string): { before: string[]; text: string; after: string[] } {
  const [before, after]: [string[], string[]] = [[], []];
  let text = whole.trim();
  for (let tag; (tag = INJECTED.find((name) => text.startsWith(`<${name}>`)));) {
    const end = text.indexOf(`</${tag}>`);
    if (end < 0) break;
    before.push(text.slice(0, end + tag.length + 3));
    text = text.slice(end + tag.length + 3).trimStart();
  }
  for (let tag; (tag = INJECTED.find((name) => text.endsWith(`</${name}>`)));) {
    const start = text.lastIndexOf(`<${tag}>`);
    if (start < 0) break;
    after.push(text.slice(start));
    text = text.slice(0, start).trimEnd();
  }
  return { before, text, after: after.reverse() };
}

function teammateMessages(text: string): Words[] {
  return text.split(/^(?=<teammate-message )/m).map((piece) => {
    const [opening, from] =
      /^<teammate-message teammate_id="([^"]*)"(?:[^>"]|"[^"]*"){0,500}>/.exec(piece) ?? [];
    if (!opening || from === undefined) return system(piece.trim());
    const end = piece.lastIndexOf('</teammate-message>');
    return { type: 'teammate', from, text: piece.slice(opening.length, end < 0 ? undefined : end).trim() };
  });
}

/** `plain` says whose a text is when nothing in the text itself does. */
function classify(text: string, plain: (text: string) => Words): Words[] {
  if (/^(?:\[SYSTEM NOTIFICATION[^<]*)?<task-notification>/.test(text))
    return text
      .split(/^(?=<task-notification>\s*<task-id>)/m)
      .map((one) => ({ type: 'notification', text: one }));
  if (/^(?:Another Claude session sent a message[^<]*)?<teammate-message /.test(text))
    return teammateMessages(text);
  if (HARNESS.test(text)) return [system(text)];
  if (/^\[Request interrupted by user[^\]]*\]$/.test(text)) return [system(text, 'interrupt')];
  if (/^<bash-(?:input|stdout|stderr)>/.test(text)) return [system(text, 'shell')];
  const name = /^<command-(?:name|message)>/.test(text) && inFirstTag(text, 'command-name');
  if (!name) return [plain(text)];
  // The same tags announce a skill that the model or an agent's definition loaded.
  const command = `/${name.replace(/^\//, '')} ${inTag(text, 'command-args') ?? ''}`.trim();
  const speaker = plain(command);
  return ['role' in speaker && speaker.role === 'user' ? user(command, 'command') : system(command)];
}

/** Neighbouring blocks of the user's own are one message. */
function wordsIn(content: Content, plain: (text: string) => Words): Words[] {
  const pieces = blocksOf(content).flatMap((block) => {
    if (block.type !== 'text') return [];
    const { before, text, after } = withoutInjected(block.text);
    return [...before.map(injected), ...(text ? classify(text, plain) : []), ...after.map(injected)];
  });
  const joined: Words[] = [];
  for (const piece of pieces) {
    const last = joined.at(-1);
    if (last && isTyped(last) && isTyped(piece)) last.text += `\n\n${piece.text}`;
    else joined.push(piece);
  }
  const isPicture = joined.length === 0 && blocksOf(content).some(({ type }) => type === 'image');
  return isPicture ? [plain('')] : joined;
}

const isTyped = (words: Words): boolean =>
  'role' in words && words.role === 'user' && words.kind !== 'command';

const isFromPerson = ({ isMeta, origin }: Pick<UserEntry, 'isMeta' | 'origin'>): boolean =>
  !isMeta && (origin?.kind ?? 'human') === 'human';

/** `followsCommand`: the record's parent is a slash command, whose text Claude Code loads next. */
export function wordsOfUser(entry: UserEntry, followsCommand: boolean): Words[] {
  return wordsIn(entry.message.content, (text) => {
    if (entry.isMeta) {
      const isLoaded =
        followsCommand || entry.sourceToolUseID || text.startsWith('Base directory for this skill');
      return system(text, isLoaded ? 'instructions' : undefined);
    }
    if (entry.planContent !== undefined) return system(text, 'plan');
    if (!isFromPerson(entry) || entry.promptSource === 'system') return system(text);
    if (text.startsWith('This session is being continued from a previous conversation')) return system(text);
    // A person may write the same opening, but not the pointer to the transcript in which the plan was made.
    const isPlan =
      text.startsWith('Implement the following plan:') && text.includes('before exiting plan mode');
    return isPlan ? system(text, 'plan') : user(text);
  });
}

export function wordsOfAttachment(attachment: Attachment): Words[] {
  switch (attachment.type) {
    case 'queued_command':
      return isFromPerson(attachment) && (attachment.commandMode ?? 'prompt') === 'prompt'
        ? wordsIn(attachment.prompt, (text) => user(text, 'queued'))
        : wordsIn(attachment.prompt, system);
    case 'invoked_skills':
      return (attachment.skills ?? []).flatMap(({ content }) =>
        content ? system(content, 'instructions') : [],
      );
    default:
      // The model writes its automatic memory itself.
      return (
        attachment.type === 'instructions' ? (attachment.files ?? []) : [attachment.content ?? {}]
      ).flatMap(({ type, content }) =>
        content ? system(content, type?.endsWith('Mem') ? undefined : 'instruction_file') : [],
      );
  }
}

/** What the user decided or said in answer to one of the model's questions. */
export function wordsOfAnswer(
  question: string,
  answer: string,
  options: readonly { label: string; description: string }[],
): Words[] {
  // Several choices are joined with commas, and the user's own words come last.
  const picked = [];
  let rest = `${answer}, `;
  for (let option; (option = options.find(({ label }) => rest.startsWith(`${label}, `)));) {
    picked.push(option.description ? `${option.label}: ${option.description}` : option.label);
    rest = rest.slice(option.label.length + 2);
  }
  const own = rest.slice(0, -2).trim();
  return [
    ...(picked.length > 0 ? [user([question, ...picked].join('\n'), 'choice')] : []),
    ...(own ? [user(own, 'answer')] : []),
  ];
}
