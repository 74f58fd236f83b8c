import { type Command, InvalidArgumentError } from 'commander';
import { outOption, strictOption } from '@/cli/options';
import { print, warn } from '@/cli/terminal';
import { includeSchema, PRIVATE_KINDS, type PrivateKind } from '@/lib/publish/author-manifest';
import { countOf } from '@/lib/text/numbers';
import { visible } from '@/lib/text/visible';
import type { Published, PublishOptions } from './build-site';
import { megabytes } from './sizes';

const KINDS = Object.keys(PRIVATE_KINDS).join(', ');

export function addPublish(program: Command): void {
  program
    .command('publish')
    .description('write the runs and the explorer as a static site')
    .argument('<PATH...>', 'traces to publish')
    .addOption(outOption('a new or empty folder, or a site to replace'))
    .option('--manifest <FILE>', 'title, authors, citation, licence, claims, policies, labels, featured runs')
    .option('--title <TEXT>', "the site's title, in place of the manifest's")
    .option(
      '--base-path </P>',
      'where it will be served, for its 404 page and the links printed',
      parseBasePath,
    )
    .option('--include <KINDS>', `also publish any of these, with commas between: ${KINDS}`, parseInclude)
    .option('--redact', 'remove likely secrets and home paths, even if the manifest includes them')
    .option('--force', 'replace a site even if that drops its labels, policies, links or manifest')
    .addOption(strictOption())
    .action(async (paths: string[], options: PublishOptions) => {
      // Loaded only here, so that the other commands start without the secret scanners.
      const { buildSite } = await import('./build-site');
      const published = await buildSite(paths, options);
      await print(visible(summaryOf(published, options)));
      for (const warning of published.warnings) warn(warning);
    });
}

function summaryOf(
  { runs, marker, sizes, disclosure }: Published,
  { out, basePath = '' }: PublishOptions,
): string {
  const folder = /^[\w./-]+$/.test(out) ? out : JSON.stringify(out);
  const lines = [
    `Published ${countOf(runs, 'run')} to ${out}: ${megabytes(sizes.total)} in ${countOf(marker.files.length + 1, 'file')}.`,
    ...disclosure,
    `Largest file: ${sizes.largest.path}, ${megabytes(sizes.largest.size)}`,
    `Preview: python3 -m http.server --bind 127.0.0.1 --directory ${folder}`,
    ...marker.cases.map((slug) => `Featured: ${basePath}?case=${slug}`),
  ];
  return `${lines.join('\n')}\n`;
}

function parseInclude(value: string, earlier: PrivateKind[] = []): PrivateKind[] {
  const { data } = includeSchema.safeParse(value.split(',').map((kind) => kind.trim()));
  if (!data) throw new InvalidArgumentError(`Choose from ${KINDS}.`);
  return [...earlier, ...data];
}

function parseBasePath(value: string): string {
  const segments = value.split('/').filter(Boolean);
  if (segments.some((segment) => /[:?#\\]|^\.\.?$/.test(segment)))
    throw new InvalidArgumentError('Give only the path, such as /my-paper.');
  // The URL parser escapes whatever could end an HTML attribute.
  return new URL(['', ...segments, ''].join('/'), 'file:///').pathname;
}
