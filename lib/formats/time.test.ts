import { expect, test } from 'vitest';
import { memoryFile, readAll } from '@/e2e/fixtures/files';
import { review } from '@/e2e/fixtures/reviews';
import { microseconds } from './spans/encodings';
import { millisecondsOf } from './time';

test.each(['10:00:00', '10:00:00Z', '10:00:00+00', '05:00:00.0-05', '15:30:00+0530', '15:30:00+05:30'])(
  'labels and spans read "2026-03-01 %s" as the same instant',
  async (clock) => {
    const [time, instant] = [`2026-03-01 ${clock}`, Date.UTC(2026, 2, 1, 10)];
    const { parts } = await readAll([memoryFile('label', { ...review(), time })]);
    expect(parts.map(({ data }) => Date.parse(data.time))).toEqual([instant]);
    expect(microseconds(time)).toBe(instant * 1000);
  },
);

test.each([1772359200, 1772359200000, '1772359200', '1772359200000'])(
  '%j is read in its own unit',
  (time) => {
    expect(millisecondsOf(time)).toBe(Date.UTC(2026, 2, 1, 10));
  },
);
