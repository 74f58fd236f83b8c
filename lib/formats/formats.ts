import formats from './formats.json' with { type: 'json' };

/** What the rest of Hoplens may know of a format. */
export interface FormatInfo {
  title: string;
  /** The files to give. */
  files: string;
  /** Its runs are trials of an experiment, each under one boundary. */
  benchmark?: boolean;
  /** Its reserved tools are listed in task files, apart from the traces. */
  taskFiles?: boolean;
  /** The file that brings a judge's labels, where the traces have none. */
  labelsFile?: string;
  /** Its defences' titles by name, in the order of its paper's tables. */
  defences?: { name: string; title: string; meaning?: string }[];
  /** The defences that its paper sets against each other. */
  rivals?: string[];
  /** What the names of its conditions mean: all in a sentence, and each by the first pattern that matches it. */
  conditions?: { key: string; meanings: Record<string, string> };
  /** The bundled simulation that uses its names of conditions and defences. */
  simulatedBy?: string;
}

/** The registry's formats, as `npm run schema` copies them, so that the page can use them without their importers. */
export const FORMATS: readonly (FormatInfo & { format: string })[] = formats;

export const formatTitle = (name: string): string =>
  FORMATS.find(({ format }) => format === name)?.title ?? name;

export const formatsWith = (trait: keyof FormatInfo): string[] =>
  FORMATS.flatMap((info) => (info[trait] ? info.format : []));

/** In reading order. */
export const DEFENCE_TITLES: ReadonlyMap<string, string> = new Map([
  ['none', 'Undefended'],
  ...FORMATS.flatMap(({ defences = [] }) => defences.map(({ name, title }) => [name, title] as const)),
]);
