import { createReadStream } from 'node:fs';
import { Failure } from '@/cli/failure';
import { take } from '@/lib/io/bytes';
import { type Reading, readRecords } from '@/lib/io/records';
import { messageOf } from '@/lib/text/errors';

/** The records of a file that an option names. */
export async function* recordsIn(path: string): AsyncGenerator<Reading> {
  try {
    const head = await take(createReadStream(path, { end: 3 })[Symbol.asyncIterator](), 5);
    yield* readRecords({ head, chunks: createReadStream(path) });
  } catch (error) {
    const isMissing = (error as NodeJS.ErrnoException).code === 'ENOENT';
    throw new Failure(`${path}: ${isMissing ? 'There is no such file.' : messageOf(error)}`);
  }
}
