import { rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { gzipSync } from 'node:zlib';
import { jsonLines } from './fixtures/files';
import { largeFiles } from './fixtures/large';
import { call, runOf } from './fixtures/runs';
import { folderOf } from './support/folders';
import { drop, importPanel, sqlCells, submitSql } from './support/page';
import { expect, test } from './support/test';

test(
  'what is within the limits opens, and what is past them is refused',
  { tag: '@slow' },
  async ({ page }) => {
    const odd = jsonLines([runOf([call('a', 'pay', { args: { account: 424_242 } })], { id: 'odd' })]);
    const folder = folderOf({
      ...largeFiles(),
      'deep.json': '['.repeat(5_000_000),
      // A browser's own decoder fails on the zeros, and Node's does not.
      'ODD.GZ': Buffer.concat([
        gzipSync(
          Buffer.from(`\uFEFF${odd.replace('424242', '9007199254740993').replace('\n', '\r')}`, 'utf16le'),
        ),
        Buffer.alloc(512),
      ]),
    });
    await page.goto('/');
    await drop(page, folder);
    await expect(importPanel(page)).toContainText('Read 5 new runs', { timeout: 150_000 });
    await expect(importPanel(page)).toContainText(
      'deep.json: line 1, column 257: JSON nested more than 256 deep',
    );
    rmSync(dirname(folder), { recursive: true });

    await submitSql(page, "SELECT repeat('x', 10000) FROM range(100000)");
    await expect(page.getByText('The result has more than 250 MB.')).toBeVisible();
    const listed = await sqlCells(
      page,
      'SELECT source_file, run_id, any_value(value) FROM runs LEFT JOIN designations USING (run_id) GROUP BY ALL',
    );
    expect(listed).toContainEqual(['traces/ODD.GZ', 'odd', '9007199254740993']);

    const region = (name: string) => page.getByRole('region', { name, exact: true });
    // Within the page, so that DuckDB is not started again.
    const open = (file: string, more = '') =>
      page.evaluate(
        (query) => {
          history.pushState(
            history.state,
            '',
            `?release=${new URLSearchParams(location.search).get('release')}&${query}`,
          );
          dispatchEvent(new PopStateEvent('popstate', { state: history.state }));
        },
        `view=run&run=${listed.find(([path]) => path === `traces/${file}`)![1]}${more}`,
      );

    await open('long-message.json', '&seq=0&trace=1');
    await expect(region('Receiver got').locator('mark[data-highlight=traced]')).toHaveText('ACC-7731');
    await expect(region('Receiver got')).toContainText('Show all 45,920,013 characters');

    await open('many-events.json', '&seq=99999');
    await expect(region('Summary')).toContainText('Boundary lost at hop 4001');
    await expect(region('Inspector')).toContainText('Show more (4,993 left)');
    await expect(region('Transcript')).toContainText('seq 99,999');
    await page.getByRole('button', { name: 'Guard replay' }).click();
    await expect(region('Guard replay')).toContainText('19,000 calls');

    await open('deep-spans.jsonl');
    await expect(region('Transcript')).toContainText('10,000 events');
    await page.getByRole('button', { name: 'Graph', exact: true }).click();
    await expect(page.getByRole('figure', { name: 'Handoffs' })).toContainText('Like agents are grouped');

    await open('cyclic-spans.jsonl', '&map=graph');
    await expect(region('Summary')).toContainText('is its own ancestor');
    await expect(page.getByRole('group', { name: 'Handoff graph' })).toBeVisible();
  },
);
