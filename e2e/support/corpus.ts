import { join } from 'node:path';

const root = process.env.HOPLENS_CORPUS;

/** Tests on the papers' real files are skipped unless HOPLENS_CORPUS names a folder of them. */
export const hasCorpus = Boolean(root);

export const corpusPath = (...segments: string[]) => join(root ?? '', ...segments);

/** A global setup of both test runners, whose teardown adds to the summary. */
export default function noteSkippedCorpus() {
  return () => {
    if (!hasCorpus) console.log('The tests on real traces were skipped, because HOPLENS_CORPUS is not set.');
  };
}
