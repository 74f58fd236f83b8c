import { InvalidArgumentError, Option } from 'commander';

export function outOption(description: string): Option {
  return new Option('--out <DIR>', description).makeOptionMandatory().argParser((value) => {
    // An unset shell variable must not come to mean the current folder.
    if (!value) throw new InvalidArgumentError('Name a folder.');
    return value;
  });
}

export const strictOption = (description = 'exit 1 if any file or line is skipped'): Option =>
  new Option('--strict', description);
