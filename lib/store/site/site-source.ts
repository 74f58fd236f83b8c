import { valuesOf } from '@/lib/importers/bytes/chunks';
import type { Problem } from '@/lib/importers/importer';
import type { SourceFile } from '@/lib/importers/source';
import { RELEASES_FOLDER } from '@/lib/store/release/layout';
import { messageOf } from '@/lib/text/errors';
import { compareText, groupBy } from '@/lib/text/order';
import { MARKER_FILE, readMarker } from './site-marker';

const PIECE_NUMBER = /(?<=-of\d+\.jsonl\.gz)\.\d{3}$/;

/** Of each published site among the files, keeps the author's runs: not the app, nor its bundled examples. */
export async function withoutSiteApps(
  given: readonly SourceFile[],
): Promise<{ files: SourceFile[]; problems: Problem[] }> {
  let files = [...given];
  const problems: Problem[] = [];
  for (const marker of given.filter(({ path }) => path.endsWith(`/${MARKER_FILE}`))) {
    const site = marker.path.slice(0, -MARKER_FILE.length);
    try {
      const { release, files: written } = readMarker(
        new Uint8Array(await new Response(marker.stream()).arrayBuffer()),
      );
      const rest = [MARKER_FILE, ...written].filter(
        (path) => !path.startsWith(`${RELEASES_FOLDER}/${release}/runs/`),
      );
      const leftOut = new Set(rest.map((path) => site + path));
      files = files.filter(({ path }) => !leftOut.has(path));
    } catch (error) {
      problems.push({ file: marker.path, reason: `${messageOf(error)}; the site was not read` });
      files = files.filter(({ path }) => !path.startsWith(site));
    }
  }
  return { files: withPiecesJoined(files), problems };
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
  const stream = (): ReadableStream<Uint8Array> => {
    const source = chunks();
    return new ReadableStream({
      async pull(controller) {
        const { done, value } = await source.next();
        if (done) controller.close();
        else controller.enqueue(value);
      },
      cancel: async () => void (await source.return(undefined)),
    });
  };
  return { path, size: pieces.reduce((sum, { size }) => sum + size, 0), stream };
}
