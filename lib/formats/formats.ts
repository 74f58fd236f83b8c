import formats from './formats.json' with { type: 'json' };

/** The registry's formats, as `npm run schema` copies them, so that the first screen can name them without their importers. */
export const FORMATS: readonly { format: string; title: string; files: string }[] = formats;

export const formatTitle = (name: string): string =>
  FORMATS.find(({ format }) => format === name)?.title ?? name;
