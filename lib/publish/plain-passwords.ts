import { PASSWORD_NAME } from './labelled-text';
import { mapTexts } from './map-texts';
import { isStandIn, PATH, PIECE, QUOTE } from './secret-values';

const HIDDEN = '[REDACTED]';
const IS_PASSWORD_FIELD = new RegExp(`${PASSWORD_NAME}$`, 'i');
/** In quotes after its name, or bare after an equals sign where that is no code: in an environment or a connection string. */
const PLAIN_PASSWORDS = [
  new RegExp(
    String.raw`(${PASSWORD_NAME}(?:${QUOTE})? ?[:=] ?${QUOTE})([^\s"'\x60\\][^\n"'\x60\\]{0,255})(?=${QUOTE}|…)`,
    'gi',
  ),
  new RegExp(String.raw`((?:PASSW(?:OR)?D|_PASS|[;?&] ?(?:[Pp]assword|Pwd|PWD)|--password)=)(${PIECE})`, 'g'),
];

/** Removes the passwords that read like any other words. They go only where they are named, or ordinary text would too. */
export function withoutPlainPasswords<Value>(value: Value): Value {
  const hidden = (text: string): string =>
    text === '' || isStandIn(text) || PATH.test(text) ? text : HIDDEN;
  return mapTexts(value, (text, field) => {
    if (field && IS_PASSWORD_FIELD.test(field.name) && !/^pwd$/i.test(field.name)) return hidden(text);
    if (!/pass|pwd/i.test(text)) return text;
    return PLAIN_PASSWORDS.reduce(
      (rest, pattern) =>
        rest.replace(pattern, (_, name: string, password: string) => name + hidden(password)),
      text,
    );
  });
}
