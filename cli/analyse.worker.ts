import { on } from 'node:events';
import { type MessagePort, parentPort } from 'node:worker_threads';
import { codedRowsOf } from '@/lib/sql/facts/coded-rows';
import type { Job } from './analyse';

const port = parentPort as MessagePort;
for await (const [job] of on(port, 'message') as AsyncIterable<[Job]>)
  port.postMessage(await codedRowsOf(...job));
