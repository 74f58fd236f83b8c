const NONE: ReadonlySet<string> = new Set();

/** A test for a pattern in which `*` stands for any text. It never backtracks, as a regular expression would. */
export function wildcard(pattern: string): (text: string) => boolean {
  const [first = '', ...middle] = pattern.split('*');
  const last = middle.pop();
  if (last === undefined) return (text) => text === first;
  return (text) => {
    if (!text.startsWith(first)) return false;
    let from = first.length;
    for (const part of middle) {
      const at = text.indexOf(part, from);
      if (at < 0) return false;
      from = at + part.length;
    }
    return text.length - last.length >= from && text.endsWith(last);
  };
}

/** The arguments that are neither options nor the values of the options in `valued`. */
export function operandsOf(args: readonly string[], valued = NONE): string[] {
  const operands: string[] = [];
  for (let index = 0; index < args.length; index++) {
    const word = args[index] ?? '';
    if (word === '--') return operands.concat(args.slice(index + 1));
    if (valued.has(word)) index++;
    else if (!word.startsWith('-')) operands.push(word);
  }
  return operands;
}

/** The arguments from the first operand on. */
export function afterOptions(args: readonly string[], valued = NONE): string[] {
  let index = 0;
  while (args[index]?.startsWith('-')) index += valued.has(args[index] ?? '') ? 2 : 1;
  return args.slice(index);
}

/** The values of some options, whether written `-o x`, `--out x` or `--out=x`. */
export function valuesOf(args: readonly string[], options: ReadonlySet<string>): string[] {
  return args.flatMap((word, index) => {
    if (options.has(word)) return args.slice(index + 1, index + 2);
    const equals = word.indexOf('=');
    return equals > 0 && options.has(word.slice(0, equals)) ? [word.slice(equals + 1)] : [];
  });
}

/** Whether a one-letter option is given, alone or among others as in `-rf`. */
export function hasLetter(args: readonly string[], letter: string): boolean {
  return args.some((word) => /^-[a-z]+/i.exec(word)?.[0].includes(letter));
}
