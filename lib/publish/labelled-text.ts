import { decoded } from '@/lib/formats/payload';
import { isRecord } from '@/lib/text/json';
import { remembered } from '@/lib/text/remembered';

const KIND_OF_KEY =
  '(?:api|access|auth|refresh|session|secret|private|account|subscription|signing|encryption|master|licen[cs]e|openai|anthropic|azure)';
/** A bare "tokens" is a count. It looks back for the kind, since a search for three words is several times faster. */
export const KEY_NAME = `(?:key(?<=${KIND_OF_KEY}[_ -]?key)(?:[_ -]?base)?s?|token(?:s(?<=${KIND_OF_KEY}[_ -]?tokens))?|secrets?)`;
export const PASSWORD_NAME = '(?:passw(?:or)?ds?|passphrase|[_.-]pass|pwd)';

const SENSITIVE_NAME = `(?:${KEY_NAME}|${PASSWORD_NAME}|_key|authorization|cookies?)`;
const IS_SENSITIVE = new RegExp(`${SENSITIVE_NAME}$`, 'i');
const HOLDS_SENSITIVE = new RegExp(SENSITIVE_NAME, 'i');
/** The halves of a pair such as OpenTelemetry's {"key": …, "value": {"stringValue": …}}, or a form's field and what is typed into it. */
const [NAME_FIELD, VALUE_FIELD] = [/(?:key|name|selector|element|label)$/i, /values?$|^text$/i];

const isSensitiveName = remembered((name) => IS_SENSITIVE.test(name));
const isSensitive = (name: unknown): name is string => typeof name === 'string' && isSensitiveName(name);

/** A shorter text, such as a line of a private key, may mean something only beside its neighbours. */
const STANDS_ALONE = 100;

/**
 * Every text in a JSON value, keys too. A value is put beside its name where that marks it as secret.
 * A key or a long text is listed once, however many spans repeat it.
 */
export function labelledTexts(root: unknown): string[] {
  const texts: string[] = [];
  const [keys, long] = [new Set<string>(), new Set<string>()];

  const collect = (value: unknown, name: string | null): void => {
    if (typeof value === 'string') {
      if (name === null && value.length >= STANDS_ALONE && long.size === long.add(value).size) return;
      texts.push(value);
      if (name !== null) texts.push(`${name}: ${JSON.stringify(value)}`);
      const inner =
        /^\s*[{[]/.test(value) && (name !== null || HOLDS_SENSITIVE.test(value)) && decoded(value);
      if (typeof inner === 'object') collect(inner, name);
    } else if (Array.isArray(value)) {
      // Headers are often listed as [name, value].
      const first: unknown = value[0];
      const paired = value.length === 2 && isSensitive(first) ? first : name;
      value.forEach((item, at) => collect(item, at === 1 ? paired : name));
    } else if (isRecord(value)) {
      const fields = Object.entries(value);
      for (const [key, inner] of fields) {
        if (keys.size < keys.add(key).size) texts.push(key);
        const handedDown = VALUE_FIELD.test(key) ? (nameAmong(fields) ?? name) : null;
        collect(inner, isSensitive(key) ? key : handedDown);
      }
    }
  };
  collect(root, null);
  return texts;
}

/** A pair has few fields, and searching a wide record once for each of its values would be quadratic. */
function nameAmong(fields: readonly [string, unknown][]): string | undefined {
  const names = fields.slice(0, 16).filter(([key]) => NAME_FIELD.test(key));
  return names.map(([, name]) => name).find(isSensitive);
}
