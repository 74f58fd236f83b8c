import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { jsonLines } from '@/e2e/fixtures/files';
import { otlpRequest } from '@/e2e/fixtures/otel';
import { testEngine } from '@/e2e/support/engine';
import { folderOf } from '@/e2e/support/folders';
import { factsOfChanges } from '@/lib/release/browser/live/read-changes';
import { Announcer } from '@/lib/release/live/announcer';
import { PackedRelease } from '@/lib/release/packed/packed';
import { appendFacts, loadFacts, removeRuns } from '@/lib/sql/engine/load';
import { listIncidents } from '@/lib/sql/queries/incidents';
import { FollowedFiles } from '@/cli/live/followed-files';
import { LiveRuns } from '@/cli/live/live-runs';
import { Revisions } from '@/cli/live/revisions';

export const engine = await testEngine();

/** Follows a folder as the command and its page do, a step at a time. */
export function following(files = {}, settlingMs = Infinity) {
  const folder = folderOf(files);
  const [warnings, runs, revisions, announcer] = [[], new LiveRuns(), new Revisions(), new Announcer()];
  const followed = new FollowedFiles([folder], runs, (warning) => warnings.push(warning), settlingMs);
  let [known, now] = [null, 0];
  const read = async (path) =>
    revisions.runFile(path) ?? Buffer.from(JSON.stringify(revisions.manifest(about, known)));
  const about = { id: 'traces', title: 'Traces', description: null };
  const at = (path) => (mkdirSync(dirname(join(folder, path)), { recursive: true }), join(folder, path));
  const update = async () => (await followed.refresh(), runs.update());
  return {
    ...{ folder, at, warnings, announcer, update },
    release: () => PackedRelease.open(read),
    async runs() {
      const release = await PackedRelease.open(read);
      return (await Promise.all(release.buckets.map((bucket) => release.runsIn(bucket)))).flat().sort(byId);
    },
    async step(pause = 1000) {
      const made = await update();
      revisions.add(made);
      const { revision, changed } = revisions.status(known);
      const before = known && (await listIncidents(engine, changed));
      const { isWhole, outdated, hasUnmatched, facts } = factsOfChanges(
        JSON.parse(revisions.changes(known, revision)),
      );
      if (!isWhole) await removeRuns(engine, outdated, hasUnmatched);
      await (isWhole ? loadFacts : appendFacts)(engine, facts);
      if (before) announcer.compare(changed, before, await listIncidents(engine, changed), now);
      announcer.advance((now += pause));
      known = revision;
      return made;
    },
  };
}

export const byId = (a, b) => (a.id < b.id ? -1 : 1);
export const requests = (spans) => jsonLines(spans.map((one) => otlpRequest([one])));
