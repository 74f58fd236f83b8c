import { kindOfCall, partsOfCall } from '@/lib/acts/call-parts';
import type { Call, Image, RunEvent } from '@/lib/model/events';
import { jsonText, passagesOf } from '@/lib/model/passages';
import { isRecord } from '@/lib/text/json';
import { formatCount } from '@/lib/text/numbers';
import { formatOutput, formatPatch, formatReplacements } from './code';
import { formatJson, isJson } from './json';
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
  /** The length of what a harness put before a command's own output. */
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
  /^(?:Command: [^]{1,5000}?\n)?(?:(?:Chunk ID|Wall time|Exit code|Original token count|Total output lines): [\w. -]{1,40}\n|Process [\w -]{1,40}\n)+Output:\n(?=\s*\S)/;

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
  if (isJson(text) && (form === 'code' || !text.trimStart().startsWith('"')))
    return { name, form: 'code', content: formatJson(text, oneLine), images };
  const content = formatOutput(text);
  return { name, form: content.styles.length > 0 ? 'code' : form, content, images };
}

function argumentsOf(call: Call, args: unknown): Section {
  if (args === null || typeof args === 'string') return section('Arguments', args);
  const entries = isRecord(args) && kindOfCall(call) !== 'other' ? Object.entries(args) : [];
  const isBrief = (value: unknown): boolean =>
    typeof value === 'string' ? value.length < 300 && !value.includes('\n') : typeof value !== 'object';
  if (entries.length === 0 || entries.length > 12 || !entries.every(([, value]) => isBrief(value)))
    return section('Arguments', jsonText(args));
  // The options of a well-known tool read best as one line.
  const content = unstyled('');
  for (const [name, value] of entries) {
    append(content, `${content.text && '  '}${name}: `, 'key');
    append(content, String(value), 'faint');
  }
  return { name: 'Arguments', form: 'code', content };
}

function sectionsOfCall(call: Call): Section[] {
  const { path, command, patch, replacements, rest } = partsOfCall(call);
  const code = (name: SectionName, content: Styled): Section => ({ name, form: 'code', content });
  const size = replacements.reduce((sum, { before, after }) => sum + (before?.length ?? 0) + after.length, 0);
  const result = section('Result', call.result);
  // Where it failed, the header says how.
  if (call.succeeded !== false) result.lead = OUTPUT_HEADER.exec(result.content?.text ?? '')?.[0].length;
  if (size + (patch?.length ?? 0) > LONGEST_FORMATTED) return [argumentsOf(call, call.args), result];
  return [
    path !== undefined && code('File', unstyled(path)),
    command !== undefined && code('Command', unstyled(command)),
    rest !== undefined && argumentsOf(call, rest),
    patch !== undefined && code('Change', formatPatch(patch)),
    replacements.length > 0 && code('Change', formatReplacements(replacements)),
    result,
  ].filter((one) => one !== false);
}

function renderedSections(event: RunEvent): Section[] {
  if (event.type === 'call') return sectionsOfCall(event);
  const isOutput = event.type === 'message' && (event.kind === 'output' || event.kind === 'shell');
  // A harness's notices are many, and seldom read.
  const oneLine = event.type === 'message' && event.role === 'system' ? 300 : undefined;
  return passagesOf(event).map(({ name, text, code }) =>
    section((name ?? 'Text') as SectionName, text, code || isOutput ? 'code' : 'markdown', oneLine),
  );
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
