import { Command } from 'commander';
import { RARE_RUNS, writeRelease } from './data/release';
import { RARE_WORD } from './data/words';

const { runs, out } = new Command()
  .description("Write generated runs in MasDrift's formats.")
  .requiredOption('--runs <count>', 'how many', Number)
  .requiredOption('--out <folder>', 'where')
  .parse()
  .opts<{ runs: number; out: string }>();

const megabytes = (writeRelease(out, runs) / 1e6).toFixed(1);
console.log(`${runs} generated runs, ${megabytes} MB, in ${out}. "${RARE_WORD}" is in ${RARE_RUNS} of them.`);
