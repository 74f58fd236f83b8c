import { rmSync } from 'node:fs';
import { newFolder } from './folders';

/** The global setup of both test runners: one parent for the tests' folders. Returns the teardown. */
export default function setUpScratch() {
  const parent = newFolder();
  process.env.TEST_SCRATCH = parent;
  return () => rmSync(parent, { recursive: true, force: true });
}
