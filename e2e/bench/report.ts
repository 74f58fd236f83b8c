import { cpus, totalmem, type } from 'node:os';
import { formatCount } from '@/lib/text/numbers';
import manifest from '@/package.json';
import { inBrowser } from './browser';
import type { Figures, Row, Unit } from './row';

function amount(value: number, unit: Unit): string {
  if (unit === 'requests') return String(value);
  if (unit === 'spans') return formatCount(Math.floor(value));
  if (unit === 'rows') return `${(value / 1e6).toFixed(1)} million`;
  if (unit === 'ms') return value < 1000 ? `${Math.round(value)} ms` : `${(value / 1000).toFixed(2)} s`;
  return value < 1e6 ? `${Math.round(value / 1e3)} kB` : `${(value / 1e6).toFixed(1)} MB`;
}

function judge({ ours, reference, target, unit }: Figures): { ratio: string; goal: string; met: boolean } {
  if ('atMost' in target)
    return { ratio: '', goal: `at most ${amount(target.atMost, unit)}`, met: ours <= target.atMost };
  if ('atLeast' in target)
    return { ratio: '', goal: `at least ${amount(target.atLeast, unit)}`, met: ours >= target.atLeast };
  const times = ours / reference!.value;
  if ('timesAtMost' in target)
    return {
      ratio: `${times.toFixed(1)}×`,
      goal: `at most ${target.timesAtMost}×`,
      met: times <= target.timesAtMost,
    };
  const ratio = times <= 1 ? `${(1 / times).toFixed(1)}× faster` : `${times.toFixed(1)}× slower`;
  return { ratio, goal: `${target.timesFaster}× faster`, met: 1 / times >= target.timesFaster };
}

function cellsOf(row: Row): string[] {
  if ('notMeasured' in row) return [row.work, '', '', '', '', `not measured: ${row.notMeasured}`];
  const { ratio, goal, met } = judge(row);
  const reference = row.reference ? `${amount(row.reference.value, row.unit)} (${row.reference.name})` : '';
  return [row.work, amount(row.ours, row.unit), reference, ratio, goal, met ? 'met' : '**missed**'];
}

export function lineOf(row: Row): string {
  return `| ${cellsOf(row)
    .map((cell) => cell.replaceAll('|', '\\|'))
    .join(' | ')} |`;
}

export function tableOf(rows: readonly Row[]): string {
  const head = ['| Work | Hoplens | Reference | Ratio | Target | Result |', '|---|--:|---|--:|---|---|'];
  return [...head, ...rows.map(lineOf)].join('\n');
}

export async function describeSetting(runs: number, repeats: number): Promise<string> {
  const chromium = await inBrowser(async (page) => page.context().browser()!.version());
  return (
    `${formatCount(runs)} generated runs; medians of ${repeats}. ` +
    `${cpus().length} cores of ${cpus()[0]?.model.trim()}, ${Math.round(totalmem() / 2 ** 30)} GiB, ${type()}. ` +
    `Node ${process.versions.node}, Chromium ${chromium}, DuckDB-wasm ${manifest.devDependencies['@duckdb/duckdb-wasm']}, ` +
    `native DuckDB ${manifest.dependencies['@duckdb/node-api']}.`
  );
}
