import type { Run } from '@/lib/model/run';
import { type Field, mapTexts } from './map-texts';

const STAND_IN = '[image removed]';

const DIGIT = String.raw`[\w+/=-]`;
/** JSON may escape its slashes, a URL its signs, and `base64` breaks it into lines. */
const STRETCH = new RegExp(
  String.raw`(?:${DIGIT}|\\{1,8}(?:/|u00[23][BbDdFf])|%[23][BDF]|(?:\r?\n|(?:\\{1,8}r)?\\{1,8}n)(?=${DIGIT}{40}|${DIGIT}{0,40}=)){1,10000}`,
  'y',
);
/** How PNG, JPEG, GIF, WebP, TIFF, HEIC, AVIF, SVG and PDF files start. */
const SIGNATURE = String.raw`iVBORw0KGg|\\{0,8}/9j\\{0,8}/|R0lGOD[dl]|UklGR|SUkqA|TU0AK|AAAA[G-J]GZ0eX|PHN2Zy|JVBERi0`;
const QUOTE = String.raw`\\{0,7}["']`;
const DATA_FIELD = String.raw`(?:data|base64|b64_json|bytes|blob)`;
const MEDIA_TYPE = String.raw`(?:image/|application/pdf)`;

const EMBEDDED = new RegExp(
  [
    String.raw`data:[\w.+\\/-]{0,64}(?:;[\w=.-]{1,64}){0,4};base64,${DIGIT}`,
    String.raw`(?<![A-Za-z0-9+/](?<!\\[nrt]))(?:${SIGNATURE})(?=[\w+/=\\-]{16})${DIGIT}`,
  ].join('|'),
  'g',
);
const LABELLED = new RegExp(
  String.raw`(?<=${DATA_FIELD}(?:${QUOTE})?[:=] ?b?${QUOTE})(?=${DIGIT}{16})${DIGIT}`,
  'g',
);
const NAMES_IMAGE = new RegExp(MEDIA_TYPE.replaceAll('/', String.raw`\\*/`));
const [IS_DATA_FIELD, IS_MEDIA_TYPE] = [new RegExp(`^${DATA_FIELD}$`), new RegExp(`^${MEDIA_TYPE}`)];
/** How far from its data a text may name the media type. */
const NEARBY = 120;

/** A run without its images, be they attached or written into a text as base64. An attached one leaves its mark. */
export function withoutImages(run: Run): Run {
  const hasData = run.events.some(({ images }) => images?.some(({ data }) => data !== null));
  const events = run.events.map((event) =>
    event.images ? { ...event, images: event.images.map((image) => ({ ...image, data: null })) } : event,
  );
  return mapTexts(hasData ? { ...run, events } : run, withoutEmbedded);
}

function withoutEmbedded(text: string, field?: Field): string {
  if (text.length < 16 || text === STAND_IN) return text;
  if (field && IS_DATA_FIELD.test(field.name) && Object.values(field.record).some(isMediaType))
    return STAND_IN;
  const rest = withoutBase64(text, EMBEDDED, () => true);
  if (!NAMES_IMAGE.test(rest)) return rest;
  return withoutBase64(rest, LABELLED, (start, end) =>
    NAMES_IMAGE.test(rest.slice(Math.max(0, start - NEARBY), start) + rest.slice(end, end + NEARBY)),
  );
}

/** Follows each opening a stretch at a time, since one match of many megabytes can overflow the stack. */
function withoutBase64(
  text: string,
  opening: RegExp,
  isImage: (start: number, end: number) => boolean,
): string {
  let [kept, from] = ['', 0];
  for (let match; (match = opening.exec(text));) {
    STRETCH.lastIndex = opening.lastIndex;
    while (STRETCH.test(text)) opening.lastIndex = STRETCH.lastIndex;
    if (isImage(match.index, opening.lastIndex))
      [kept, from] = [kept + text.slice(from, match.index) + STAND_IN, opening.lastIndex];
  }
  return kept + text.slice(from);
}

const isMediaType = (value: unknown): boolean => typeof value === 'string' && IS_MEDIA_TYPE.test(value);
