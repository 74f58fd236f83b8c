import { kindOfCall, partsOfCall } from '@/lib/acts/call-parts';
import type { Call, Image, RunEvent } from '@/lib/model/events';
import { jsonText, passagesOf } from '@/lib/model/passages';
import { isRecord } from '@/lib/text/json';
import { formatCount } from '@/lib/text/numbers';
import { formatOutput, formatPatch, formatReplacements } from './code';
import { formatJson, isJson, isJsonLike } from './json';
import { append, type Styled, unstyled } from './styled';

export type SectionName =
  'Reasoning' | 'Text' | 'Attached' | 'File' | 'Command' | 'Change' | 'Arguments' | 'Result' | 'Claims';

/** One part of an event, as it is shown and as Find searches it. */
export interface Section {
  name: SectionName;
  form: 'markdown' | 'plain' | 'code';
  /** Null: not recorded. */
  content: Styled | null;
  /** Those that stood in the text as base64. */
  images?: Image[];
  /** So many characters at its start are left out of an excerpt. */
  lead?: number;
}

/** A longer text is shown as it is, since formatting it would hold up the page. */
const LONGEST_FORMATTED = 200_000;
const LONGEST_WITH_IMAGES = 10_000_000;

/** A data URL, or a JSON string that begins as a PNG, JPEG or GIF does. */
const EMBEDDED_IMAGE =
  /data:(image\/(?:png|jpeg|gif|webp));base64,([A-Za-z\d+/]{64}[A-Za-z\d+/]*=*)|"((?:iVBORw0KGgo|\/9j\/|R0lGOD)[A-Za-z\d+/]{64}[A-Za-z\d+/]*=*)(?=\\*")/g;
const MEDIA_TYPES: Record<string, string> = { i: 'image/png', '/': 'image/jpeg', R: 'image/gif' };

/** Codex heads each output with some lines of this sort. */
const OUTPUT_HEADER =
  /^(?:Command: ([^]{1,5000}?)\n)?((?:(?:Chunk ID|Wall time|Exit code|Original token count|Total output lines): [\w. -]{1,40}\n|Process [\w -]{1,40}\n)+)Output:(?:\n|$)/;
/** Those that tell a reader nothing. None has room for a word. */
const BOOKKEEPING_LINE =
  /^(?:Chunk ID: [\da-f]+|Wall time: [\d.]+ seconds|Original token count: \d+|(?:Exit code:|Process exited with code) 0)\n/gm;

/** Arguments are read for their values, so a small object of them stays on one line. */
const ARGUMENTS_LINE = 160;
/** A harness's notices are many, and seldom read. */
const NOTICE_LINE = 400;

function section(
  name: SectionName,
  recorded: string | null,
  form: Section['form'] = 'code',
  oneLine?: number,
): Section {
  if (recorded === null) return { name, form, content: null };
  const images: Image[] = [];
  const extract = (_: string, type?: string, data?: string, bare = ''): string => {
    images.push({ media_type: type ?? MEDIA_TYPES[bare.charAt(0)] ?? '', data: data ?? bare });
    return `${bare && '"'}‹image ${images.length}: ${formatCount((data ?? bare).length)} characters of base64›`;
  };
  const text = recorded.length > LONGEST_WITH_IMAGES ? recorded : recorded.replace(EMBEDDED_IMAGE, extract);
  if (text.length > LONGEST_FORMATTED) return { name, form, content: unstyled(text), images };
  // A message in quotation marks is a quotation.
  if (form === 'code' ? isJson(text) || isJsonLike(text) : isJson(text) && !text.trimStart().startsWith('"'))
    return { name, form: 'code', content: formatJson(text, oneLine), images };
  const content = formatOutput(text);
  return { name, form: content.styles.length > 0 ? 'code' : form, content, images };
}

/** A few short values read best as one line, without brackets or quotes. */
function optionsLine(entries: readonly [string, unknown][]): Styled | null {
  const isBrief = (value: unknown): boolean =>
    typeof value === 'string' ? value.length < 300 && !value.includes('\n') : typeof value !== 'object';
  if (entries.length === 0 || entries.length > 12 || !entries.every(([, value]) => isBrief(value)))
    return null;
  const line = unstyled('');
  for (const [name, value] of entries) {
    append(line, `${line.text && '  '}${name}: `, 'key');
    append(line, String(value) || '""', 'faint');
  }
  return line;
}

/** Coding agents put these on nearly every call. The source has them. */
const isRoutineOption = ([name, value]: [string, unknown]): boolean =>
  name === 'replace_all'
    ? value === false
    : (name === 'yield_time_ms' || name === 'max_output_tokens') && typeof value === 'number';

function argumentsOf(call: Call, args: unknown): Section | false {
  if (args === null || typeof args === 'string') return section('Arguments', args);
  const given = isRecord(args) && kindOfCall(call) !== 'other' ? Object.entries(args) : [];
  const entries = given.filter((entry) => !isRoutineOption(entry));
  if (given.length > 0 && entries.length === 0) return false;
  const content = optionsLine(entries);
  return content
    ? { name: 'Arguments', form: 'code', content }
    : section('Arguments', jsonText(args), 'code', ARGUMENTS_LINE);
}

/** Of a harness's header it keeps what says something: a failure, a process that still runs, or another call's command. */
function withoutBookkeeping(result: string, command = ''): string {
  const [header, echo, lines = ''] = OUTPUT_HEADER.exec(result) ?? [];
  if (!header) return result;
  const unquoted = (line: string): string =>
    line.replace(/^(?:\/[a-z/]{1,20})?(?:ba|z)?sh -l?c |['"\\]/g, '');
  const other = echo && unquoted(echo) !== unquoted(command) ? `Command: ${echo}\n` : '';
  return other + lines.replace(BOOKKEEPING_LINE, '') + result.slice(header.length);
}

/** Two lines above an edit's first change, where many unchanged ones would push that out of view. */
function leadOf({ text, styles }: Styled): number {
  const above = text
    .slice(0, styles[0]?.from ?? 0)
    .split('\n')
    .slice(0, -3);
  return above.length < 3 ? 0 : above.join('\n').length + 1;
}

function sectionsOfCall(call: Call): Section[] {
  const { path, command, patch, replacements, rest } = partsOfCall(call);
  const code = (name: SectionName, content: Styled): Section => ({ name, form: 'code', content });
  const size = replacements.reduce((sum, { before, after }) => sum + (before?.length ?? 0) + after.length, 0);
  const result = section('Result', call.result && withoutBookkeeping(call.result, command));
  if (size + (patch?.length ?? 0) > LONGEST_FORMATTED)
    return [argumentsOf(call, call.args), result].filter((one) => one !== false);
  const change = formatReplacements(replacements);
  return [
    path !== undefined && code('File', unstyled(path)),
    command !== undefined && code('Command', unstyled(command)),
    rest !== undefined && argumentsOf(call, rest),
    patch !== undefined && code('Change', formatPatch(patch)),
    replacements.length > 0 && { ...code('Change', change), lead: leadOf(change) },
    result,
  ].filter((one) => one !== false);
}

function noticeLine(text: string): Styled | null {
  const fields: unknown = text.length <= NOTICE_LINE && isJson(text) && JSON.parse(text);
  // Parsing must have lost nothing, such as a repeated key.
  return isRecord(fields) && JSON.stringify(fields) === text.trim()
    ? optionsLine(Object.entries(fields))
    : null;
}

function renderedSections(event: RunEvent): Section[] {
  if (event.type === 'call') return sectionsOfCall(event);
  const isOutput = event.type === 'message' && (event.kind === 'output' || event.kind === 'shell');
  const isNotice = event.type === 'message' && event.role === 'system';
  return passagesOf(event).map((passage) => {
    const name = (passage.name ?? 'Text') as SectionName;
    const content = isNotice && noticeLine(passage.text ?? '');
    if (content) return { name, form: 'code', content };
    return section(
      name,
      passage.text,
      passage.code || isOutput ? 'code' : 'markdown',
      isNotice ? NOTICE_LINE : undefined,
    );
  });
}

/** All that an event says. Its `source` is each text exactly as it was recorded. */
export function sectionsOf(event: RunEvent, source = false): Section[] {
  const exact = (name: string | null, text: string | null, code?: boolean): Section => ({
    name: (name ?? 'Text') as SectionName,
    form: code ? 'code' : 'plain',
    content: text === null ? null : unstyled(text),
  });
  const sections = source
    ? passagesOf(event).map(({ name, text, code }) => exact(name, text, code))
    : renderedSections(event);
  if (!event.reasoning) return sections;
  return [
    source ? exact('Reasoning', event.reasoning) : section('Reasoning', event.reasoning, 'markdown'),
    ...sections,
  ];
}
