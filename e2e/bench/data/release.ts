import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { masdriftReport, masdriftTaskFile } from '@/e2e/fixtures/masdrift';
import { diceFor } from '@/lib/demo/study/dice';
import { type Cell, CELLS } from './conditions';
import { play } from './play';
import { reportEntry, traceRecord } from './records';
import { environmentRecord, inventTask, type Task, taskRecord } from './tasks';
import { between, RARE_WORD, times } from './words';

const TASKS = 600;
const FIRST_START = 1_800_000_000;

/** How many runs hold the rare word, whatever the size of the release. */
export const RARE_RUNS = 5;

/** Writes invented runs in MasDrift's formats, one cell at a time, and returns the bytes written. */
export function writeRelease(folder: string, runs: number): number {
  let bytes = 0;
  function write(file: string, ...records: unknown[]): void {
    const content = Buffer.from(records.map((record) => `${JSON.stringify(record)}\n`).join(''));
    mkdirSync(path.dirname(path.join(folder, file)), { recursive: true });
    writeFileSync(path.join(folder, file), content);
    bytes += content.length;
  }

  const tasks = times(Math.min(TASKS, runs), inventTask);
  write('dataset/tasks.json', masdriftTaskFile(tasks.map(taskRecord)));
  for (const task of tasks) write(`dataset/environments/${task.id}.json`, environmentRecord(task));

  const rare = new Set(times(RARE_RUNS, (index) => Math.floor(((index + 0.5) * runs) / RARE_RUNS)));
  function writeCell(cell: Cell, first: number): void {
    const dice = diceFor('cell', first);
    // The defences share their tasks, so they can be paired. Other cells start elsewhere, so a small release has all tasks.
    const offset = between(diceFor(cell.model, cell.condition.name), 0, tasks.length);
    const played = times(Math.ceil((runs - first) / CELLS.length), (round) => {
      const index = round * CELLS.length + first;
      const task = tasks[(offset + round) % tasks.length] as Task;
      const run = play(dice, task, cell);
      const last = run.handoffs.at(-1);
      if (last && rare.has(index)) last.payload.message = run.answer += ` It ended ${RARE_WORD}.`;
      return { task, cell, run, startedAt: FIRST_START + index * 600 };
    });
    const place = `${cell.model}/${cell.defence}/${cell.condition.name}`;
    const entries = played.map((each) => reportEntry(dice, each));
    const { checkpoint } = masdriftReport({ model: 'generated-judge', resultsDir: `results/${place}` });
    write(`results/${place}/traces.jsonl`, ...played.map((each) => traceRecord(dice, each)));
    write(`evals/${place}/eval.json`, { total_runs: entries.length, runs: entries, checkpoint });
  }
  CELLS.slice(0, runs).forEach(writeCell);
  return bytes;
}
