import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { importFiles } from '@/e2e/fixtures/files';
import { load, testEngine } from '@/e2e/support/engine';
import { policyFinder, withPolicy } from '@/lib/policy/apply';

const fixture = (name) => readFileSync(`e2e/fixtures/reading/${name}`);
const engine = await testEngine();

// Small traces that are written from each framework's source.
test.each(JSON.parse(fixture('cases.json')))(
  '$file: $right',
  async ({ file, policy, sql, rows, events_hold }) => {
    const files = policy ? [file, 'policy.json'] : [file];
    const { runs, parts, problems } = await importFiles(
      Object.fromEntries(files.map((name) => [name, fixture(name)])),
    );
    expect(problems).toEqual([]);
    if (!sql) {
      const events = JSON.stringify(runs.map((run) => run.events));
      return expect(events_hold.filter((text) => !events.includes(text))).toEqual([]);
    }
    const policyOf = policyFinder(parts.filter(({ format }) => format === 'policy').map(({ data }) => data));
    await load(
      engine,
      runs.map((run) => withPolicy(run, policyOf(run))),
    );
    expect((await engine.execute(sql)).rows).toEqual(rows);
  },
);
