import { allBytes, streamOf, valuesOf } from '@/lib/io/bytes';
import { unpack } from '@/lib/io/unpack';
import type { Problem } from '@/lib/formats/importer';
import type { SourceFile } from '@/lib/formats/source';
import { CATALOGUE_FILE, RELEASES_FOLDER } from '@/lib/release/packed/layout';
import { holdsFindings } from '@/lib/release/packed/packed-findings';
import { messageOf } from '@/lib/text/errors';
import { countOf } from '@/lib/text/numbers';
import { compareText, groupBy } from '@/lib/text/order';
import { RUNS_FOLDER } from '@/lib/model/release';
import { MARKER_FILE, readMarker } from './site-marker';

const PIECE_NUMBER = /(?<=-of\d+\.jsonl\.gz)\.\d{3}$/;
export const ARCHIVE = /\.(?:zip|tar|tgz|tar\.gz)$/i;
const CATALOGUE = `${RELEASES_FOLDER}/${CATALOGUE_FILE}`;
/** Far more than a marker or a file of findings holds. */
const MOST_KEPT_BYTES = 50e6;

export interface Sources {
  files: SourceFile[];
  /** Sites that lie among other files, and were not read. */
  passedOver: Problem[];
  /** Sites that were given, and cannot be read whole. Nothing of them is among the files. */
  broken: Problem[];
}

/** Files that lie together, on disk or in one archive. */
interface Listing {
  paths: string[];
  /** Those of them that can be opened by themselves. */
  files: readonly SourceFile[];
  /** Whether the site in this folder is what the user gave, and not something found below it. */
  isGiven(root: string): boolean;
}

/**
 * Of a published site that is given by itself, keeps the author's runs: not the app, nor its examples. A site that
 * lies among traces is a copy of some of them, perhaps of ones withdrawn since, and is left out whole.
 */
export async function withoutSiteApps(given: readonly SourceFile[]): Promise<Sources> {
  const sources: Sources = { files: [], passedOver: [], broken: [] };
  const paths = given.map(({ path }) => path);
  const leftOut = await unreadIn({ paths, files: given, isGiven: (root) => !/\/./.test(root) }, sources);
  for (const file of given.filter(({ path }) => !leftOut.has(path))) {
    if (!ARCHIVE.test(file.path)) {
      sources.files.push(file);
      continue;
    }
    const listing = await listArchive(file);
    const passOver = await unreadIn(listing, sources);
    const findings = listing.files.filter((entry) => holdsFindings(entry) && !passOver.has(entry.path));
    sources.files.push({ ...file, passOver }, ...findings);
  }
  return { ...sources, files: withPiecesJoined(sources.files) };
}

/** A site's marker may come last in an archive, so it is listed first. */
async function listArchive(archive: SourceFile): Promise<Listing> {
  const paths: string[] = [];
  const files: SourceFile[] = [];
  const isKept = (path: string): boolean => path.endsWith(`/${MARKER_FILE}`) || holdsFindings({ path });
  const entries = unpack(archive, {
    wants(path) {
      if (!ARCHIVE.test(path)) paths.push(path);
      return ARCHIVE.test(path) || isKept(path);
    },
    async *read(path, { chunks }) {
      const bytes = isKept(path) && (await allBytes(chunks, MOST_KEPT_BYTES));
      if (bytes) yield { path, size: bytes.length, stream: () => new Blob([bytes.slice()]).stream() };
    },
  });
  // Damage is reported when the archive is read.
  for await (const entry of entries) if ('path' in entry) files.push(entry);
  const isGiven = (root: string): boolean =>
    !archive.path.includes('/') &&
    paths.every((path) => path.startsWith(root) || root === `${archive.path}/`);
  return { paths, files, isGiven };
}

/** The paths that belong to a site and are not to be read. Notes each site that is left out, and why. */
async function unreadIn(listing: Listing, { passedOver, broken }: Sources): Promise<Set<string>> {
  const unread = new Set<string>();
  for (const root of rootsIn(listing.paths)) {
    const paths = listing.paths.filter((path) => path.startsWith(root));
    if (paths.every((path) => unread.has(path))) continue;
    let read = new Set<string>();
    if (listing.isGiven(root)) {
      try {
        read = await readableIn(root, paths, listing.files);
      } catch (error) {
        broken.push({ file: root + MARKER_FILE, reason: `${messageOf(error)}; the site was not read` });
      }
    } else {
      const reason = 'a published site, which is read only when it is given by itself';
      passedOver.push({ file: root.slice(0, -1), reason });
    }
    for (const path of paths) if (!read.has(path)) unread.add(path);
  }
  return unread;
}

/** The folders that hold a site, outermost first. One that has lost its marker is known by its app. */
function rootsIn(paths: readonly string[]): string[] {
  const foldersWith = (name: string): string[] =>
    paths.filter((path) => `/${path}`.endsWith(`/${name}`)).map((path) => path.slice(0, -name.length));
  const apps = foldersWith(CATALOGUE).filter((root) =>
    paths.some((path) => path.startsWith(`${root}_next/`)),
  );
  return [...new Set([...foldersWith(MARKER_FILE), ...apps])].sort(compareText);
}

/** A site's runs, and whatever its author added beside it. Throws unless its release is whole. */
async function readableIn(root: string, paths: string[], files: readonly SourceFile[]): Promise<Set<string>> {
  const markers = files.filter(({ path }) => path === root + MARKER_FILE);
  if (markers.length === 0) throw new Error('it is missing');
  const present = new Set(paths);
  const openable = new Set(files.map(({ path }) => path));
  const own = new Set(paths.filter((path) => !path.slice(root.length).startsWith(`${RELEASES_FOLDER}/`)));
  // Two PATHs may have the same name.
  for (const marker of markers) {
    const { release, files: written } = readMarker(
      new Uint8Array(await new Response(marker.stream()).arrayBuffer()),
    );
    const folder = `${RELEASES_FOLDER}/${release}/`;
    const [missing, ...others] = written.filter(
      (path) => path.startsWith(folder) && !present.has(root + path),
    );
    if (missing) {
      const more = others.length > 0 ? `, as well as ${countOf(others.length, 'other file')}` : '';
      throw new Error(`it lists ${missing}, which is missing${more}`);
    }
    if (written.some((path) => PIECE_NUMBER.test(path) && !openable.has(root + path)))
      throw new Error('it lists a run that is stored in pieces, so unpack the archive first');
    for (const path of [MARKER_FILE, ...written]) {
      if (path.startsWith(folder + RUNS_FOLDER)) own.add(root + path);
      else own.delete(root + path);
    }
  }
  return own;
}

/** A run too large for one file is stored in numbered pieces, which mean nothing apart. */
function withPiecesJoined(files: readonly SourceFile[]): SourceFile[] {
  const isPiece = ({ path }: SourceFile): boolean => PIECE_NUMBER.test(path);
  const pieces = files.filter(isPiece).sort((a, b) => compareText(a.path, b.path));
  const wholes = groupBy(pieces, ({ path }) => path.replace(PIECE_NUMBER, ''));
  return [
    ...files.filter((file) => !isPiece(file)),
    ...[...wholes].map(([path, parts]) => joined(path, parts)),
  ];
}

function joined(path: string, pieces: readonly SourceFile[]): SourceFile {
  async function* chunks(): AsyncGenerator<Uint8Array> {
    for (const piece of pieces) yield* valuesOf(piece.stream());
  }
  return { path, size: pieces.reduce((sum, { size }) => sum + size, 0), stream: () => streamOf(chunks()) };
}
