import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { zipSync } from 'fflate';
import { packTar } from 'modern-tar';
import { expect, test } from 'vitest';
import { bytesOf, importFiles, jsonLines, memoryFile, readAll, streamedZip } from '@/e2e/fixtures/files';
import { evalFile, inspectLog } from '@/e2e/fixtures/logs/inspect';
import { bookingSpans } from '@/e2e/fixtures/otel';
import { protobufOf } from '@/e2e/fixtures/otel-sdk';
import { SAMPLES } from '@/e2e/fixtures/samples';
import { factsOf } from '@/e2e/support/engine';
import { altered, damaged, expectClear, fuzz } from '@/e2e/support/fuzz';
import { analyse } from '@/lib/analysis/analyse';
import { summarise } from '@/lib/analysis/summary';
import { compare } from '@/lib/analysis/comparison';
import { sheetOf } from '@/lib/reports/compare/sheet';
import { policyFinder, withPolicy } from '@/lib/policy/apply';
import { withAnnotations } from '@/lib/review/apply';
import { runSchema } from '@/lib/model/run';
import { parseJson, tryParse } from '@/lib/io/json';

const { runs: soundRuns } = await importFiles({ runs: readFileSync('e2e/frozen/runs-1.jsonl') });

test.each(Object.entries(SAMPLES))('altered %s: runs that can be analysed, or clear problems', (_, sample) =>
  fuzz(25, altered(sample), async (files) => {
    const contents = Object.entries(files).map(([path, records]) => [path, jsonLines([records].flat())]);
    const { parts, problems, runs, unmatched } = await importFiles(Object.fromEntries(contents));
    for (const { reason } of problems) expectClear(reason);
    // Either means that an importer threw.
    expect(problems.filter(({ reason }) => reason.includes('none of it is used'))).toEqual([]);
    expect(unmatched.filter(({ code }) => code === 'part_not_assembled')).toEqual([]);

    const work = (format: string) => parts.flatMap((part) => (part.format === format ? [part.data] : []));
    const hasWork = work('labels').length + work('policy').length > 0;
    const all = (hasWork ? soundRuns : runs).map((run) =>
      withAnnotations(
        withPolicy(run, policyFinder(work('policy').map((one) => ({ ...one, applies_to: {} })))(run)),
        work('labels'),
      ),
    );
    for (const run of all) runSchema.parse(JSON.parse(JSON.stringify(run)));
    const analyses = all.map(analyse);
    for (const analysis of analyses) summarise(analysis, analysis.readings[0]);
    sheetOf(compare(analyses.slice(0, 3)));
    await factsOf(all, unmatched);
  }),
);

const records = ['a', 'b', 'c'].map((id) => ({
  hoplens: 1,
  id,
  request: 'Grüße "\n',
  events: [],
  raw: [-1.5e3, null],
}));
const lines = bytesOf(jsonLines(records));
const entries = { 'a.jsonl': lines, [`${'long/'.repeat(30)}b.gz`]: gzipSync(lines) };
const tar = await packTar(
  Object.entries(entries).map(([name, body]) => ({ header: { name, size: body.length }, body })),
);

test.each(
  Object.entries({
    'JSON Lines': lines,
    'a JSON array': bytesOf(records),
    'UTF-16': Buffer.from(`\uFEFF${jsonLines(records)}`, 'utf16le'),
    'a labels table': readFileSync('e2e/frozen/labels-1.csv'),
    'OTLP in protobuf': protobufOf(bookingSpans()),
    'an Inspect log in JSON': bytesOf(inspectLog()),
    'an Inspect log in Zstandard': evalFile(),
    zip: zipSync(entries),
    'a streamed zip': streamedZip(entries),
    gzip: Buffer.concat([gzipSync(lines), gzipSync(lines)]),
    tar,
    'tar.gz': gzipSync(tar),
  }),
)('damaged %s: parts or clear problems, and the next file is read', (_, sample) =>
  fuzz(25, fc.tuple(damaged(sample), fc.constantFrom(61, 65_536)), async ([bytes, chunkBytes]) => {
    const { parts, problems } = await readAll([
      memoryFile('x', bytes, chunkBytes),
      memoryFile('y', records[0]),
    ]);
    for (const { reason } of problems) expectClear(reason);
    expect(parts.at(-1)!.file).toBe('y');
    expect(parts.length + problems.length).toBeGreaterThan(1);
  }),
);

test('whatever JSON.parse reads is read alike, also beside a NaN, and any other text gets a place', () =>
  fuzz(
    200,
    fc.json().chain((json) => fc.oneof(fc.constant(bytesOf(json)), damaged(bytesOf(json)))),
    (bytes) => {
      const text = new TextDecoder().decode(bytes);
      const parsed = parseJson(text, 1);
      if ('reason' in parsed) {
        expect(tryParse(text)).toBeUndefined();
        expect(parsed.reason).toMatch(/at line \d+, column \d+/);
      } else if (!/NaN|Infinity|\d{16}|\d[eE]\+?\d{3}/.test(text)) {
        expect(parsed.value).toEqual(JSON.parse(text));
        expect(parseJson(`[NaN,${text}]`, 1)).toEqual({ value: [null, parsed.value] });
      }
    },
  ));
