import { textsOf } from '@/lib/formats/chat/messages';
import type { Clues } from '@/lib/formats/importer';
import { decoded, fieldsOf, textOf } from '@/lib/formats/payload';
import { digest } from '@/lib/model/id';
import { interpreter } from './interpret';
import { attribute, type Span } from './span';

const SESSION_IDS = [
  'gen_ai.conversation.id',
  'session.id',
  'gcp.vertex.agent.session_id',
  'traceloop.association.properties.session_id',
  'traceloop.association.properties.thread_id',
  'langfuse.session.id',
  'ai.telemetry.metadata.sessionId',
];

/** The attributes that say whose a session is, on a span or on its resource. */
const OWNERS = {
  user: [
    'user.id',
    'enduser.id',
    'gcp.vertex.agent.user_id',
    'traceloop.association.properties.user_id',
    'langfuse.user.id',
    'ai.telemetry.metadata.userId',
  ],
  app: ['gcp.vertex.agent.app_name', 'openinference.project.name'],
  service: ['service.name'],
  namespace: ['service.namespace'],
  environment: ['deployment.environment.name', 'deployment.environment'],
};

/** What instrumentations write where the program gave no id. */
const PLACEHOLDER = /^(none|null|undefined|unknown|n\/a|)$/i;

/** What people type, or copy from a manual, in place of a random id. */
const TYPED = /123e4567-e89b|550e8400-e29b|3fa85f64-5717|([\da-f])\1{7}-|123456789|abc123|abcdef/i;
const CLOCK = /(?<!\d)(1\d{9}(\d{3}){0,3}|20\d{10,})(?!\d)/;

/** A UUID, a random token or a clock's reading. Any other number may be a customer's, who comes back. */
export const isGenerated = (id: string): boolean =>
  !TYPED.test(id) &&
  (CLOCK.test(id) || /[\da-f]{8}-[\da-f]{4}-|\d{15}|(?=[a-z]{0,20}\d)(?=\d{0,20}[a-z])[a-z\d]{12}/i.test(id));

/** What tutorials and quick scripts use, and so says nothing by itself. */
export const isStock = (id: string): boolean =>
  /^(\d{1,5}|(session[_-]?)?(abc\d{0,3}|xyz|1234?5?)|foo|main|session|thread|chat|conversation|(default|test|demo|example|my)([ _-]?(session|thread|chat|conversation|id))*)$/i.test(
    id,
  );

/** Only such words and a count, as in `session_001`. Every run of a script counts from the same start. */
export const isCounted = (id: string): boolean =>
  /^((s|t|sess|session|thread|chat|conv|convo|conversation|run|user|id|test|demo|example|sample|default|my|new|local|dev|abc|def|xyz)[ _-]?|\d{1,4}(?!\d)[ _-]?){1,6}$/i.test(
    id,
  );

const isName = (value: unknown): value is string | number =>
  typeof value === 'number' || (typeof value === 'string' && !PLACEHOLDER.test(value.trim()));

const metadataOf = (span: Pick<Span, 'attributes'>): Record<string, unknown> =>
  fieldsOf(decoded(attribute(span, 'metadata')));

export const namesAmong = (values: readonly unknown[]): string[] => values.filter(isName).map(String);

export const sessionIdsOf = (span: Span): string[] =>
  namesAmong([...SESSION_IDS.map((key) => attribute(span, key)), metadataOf(span).thread_id]);

/** Clues are kept for every trace and read by every bucket, so they hold no text. */
const short = (text: string): string => digest(text.trim(), 10);

export function ownersOf(
  span: Pick<Span, 'attributes'>,
  resource: Span['attributes'] = new Map(),
): Clues['owners'] {
  const owners = Object.entries(OWNERS).flatMap(([kind, keys]) => {
    const given = attribute(span, ...keys) ?? attribute({ attributes: resource }, ...keys);
    const name = given ?? (kind === 'user' ? metadataOf(span).user_id : null);
    return isName(name) ? [[kind, short(textOf(name) ?? '')] as const] : [];
  });
  return Object.fromEntries(owners);
}

export type Words = Pick<Clues, 'said' | 'recalled' | 'repeated'>;

/** What a span's prompt shows of the user's turns. Null: it has no prompt. */
export function wordsOf(span: Span): (Words & { isModel: boolean }) | null {
  const { role, input, task } = interpreter()(span);
  const messages = textsOf(input, 'user').length > 0 ? input : task;
  const turn = messages.findLastIndex((message) => message.role === 'agent' || message.role === 'tool') + 1;
  const said = textsOf(messages.slice(turn), 'user').slice(-1).map(short);
  const before = textsOf(messages.slice(0, turn), 'user');
  // The last may be a framework's prompt, and the first may have been trimmed away.
  const earlier = [...before.slice(-1), ...before.slice(0, 1)].map(short);
  if (said.length + earlier.length === 0) return null;
  const [recalled, repeated] = said.length > 0 ? [earlier, []] : [[], earlier];
  return { said, recalled, repeated, isModel: role === 'model' };
}
