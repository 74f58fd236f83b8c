import { parentPort, workerData } from 'node:worker_threads';
import { readShare, type Share } from './spool-files';

parentPort?.postMessage(await readShare(workerData as Share));
