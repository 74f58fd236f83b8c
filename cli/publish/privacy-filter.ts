import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { Failure } from '@/cli/failure';
import { scratchFolder } from '@/cli/files';
import { withProgress } from '@/cli/terminal';
import type { PrivateKind } from '@/lib/publish/author-manifest';
import { withoutHomePaths } from '@/lib/publish/home-paths';
import { withoutImages } from '@/lib/publish/images';
import { withLimitsKept } from '@/lib/publish/limit-ids';
import { collectAnswers, pseudonymsFor, withoutNotes, withReviewersRenamed } from '@/lib/publish/reviewers';
import type { Batch } from '@/lib/release/ingest/batches';
import type { Answers } from '@/lib/review/pseudonyms';
import { messageOf } from '@/lib/text/errors';
import { labelKey } from '@/lib/model/labels';
import type { Run } from '@/lib/model/run';
import { Disclosure } from './disclosure';
import { SecretScanner } from './secret-scanner';

/**
 * All that a site holds passes through here, and loses what is private unless the author has included it.
 * Only its context may give a secret away, and an earlier run may hold it bare. So all is read first, and waits on disk.
 */
export class PrivacyFilter {
  readonly runIds = new Set<string>();
  readonly aliases = new Set<string>();
  private readonly policyNames = new Set<string>();
  private readonly answers: Answers = new Map();
  private renamed = new Map<string, string>();
  private readonly secrets = new SecretScanner();
  private readonly summary: Disclosure;
  private readonly waiting: string[] = [];

  constructor(private readonly included: ReadonlySet<PrivateKind>) {
    this.summary = new Disclosure(included);
  }

  async read(source: AsyncIterable<Batch>): Promise<void> {
    const folder = scratchFolder();
    for await (const batch of withProgress('Looking for secrets', source)) {
      this.secrets.inspect(batch.unmatched, 'a record that matches no run');
      const file = join(folder, String(this.waiting.length));
      await writeFile(file, serialize({ ...batch, runs: batch.runs.map((run) => this.inspected(run)) }));
      this.waiting.push(file);
    }
    try {
      const pseudonyms = [...pseudonymsFor(this.answers)];
      // Whoever was anonymous on an earlier site, and is here by name too, counts once.
      const known = pseudonyms.filter(([, pseudonym]) => this.answers.has(pseudonym));
      for (const [, pseudonym] of known) this.answers.delete(pseudonym);
      this.renamed = new Map(pseudonyms);
    } catch (error) {
      throw new Failure(messageOf(error));
    }
  }

  private inspected(given: Run): Run {
    this.runIds.add(given.id);
    for (const alias of given.aliases ?? []) this.aliases.add(alias);
    if (given.boundary?.policy) this.policyNames.add(given.boundary.policy);
    collectAnswers(this.answers, given);

    const { raw } = given;
    let run: Run = this.included.has('raw') ? given : { ...given, raw: null };
    if (!this.included.has('images')) run = withoutImages(run);
    // A raw record that stays out may still tell which words of the run are secret.
    this.secrets.inspectRun({ ...run, raw: run.raw ?? raw });
    return this.included.has('notes') ? run : withoutNotes(run);
  }

  /** Filters what the author wrote, which may quote a run. Claims may name a reviewer's labels. */
  about<About extends { claims: string | null }>(about: About): About {
    this.secrets.inspect(about, 'the manifest or its claims');
    let { claims } = about;
    const longestFirst = [...this.renamed].sort(([a], [b]) => b.length - a.length);
    for (const [name, pseudonym] of this.included.has('names') ? [] : longestFirst)
      claims &&= claims.replaceAll(
        labelKey({ source: 'reviewer', name }),
        labelKey({ source: 'reviewer', name: pseudonym }),
      );
    const filtered = this.redacted({ ...about, claims });
    this.summary.addText(filtered);
    return filtered;
  }

  async *batches(): AsyncGenerator<Batch> {
    for (const file of this.waiting) {
      const { runs, unmatched, ...batch } = deserialize(await readFile(file)) as Batch;
      const filtered = {
        ...batch,
        runs: runs.map((run) => this.filtered(run)),
        unmatched: unmatched.map((finding) => this.redacted(finding)),
      };
      this.summary.addText(filtered.unmatched);
      yield filtered;
    }
  }

  private filtered(given: Run): Run {
    const named = withReviewersRenamed(given, this.renamed, this.included.has('names'));
    const run = withLimitsKept(named, this.redacted(named));
    if (run.id !== given.id) {
      throw new Failure(
        `The id of run ${run.id} holds a likely secret or a home path. Ids never change: mend its source, or see --include.`,
      );
    }
    this.summary.addRun(run);
    return run;
  }

  private redacted<Value>(value: Value): Value {
    const rest = this.included.has('secrets') ? value : this.secrets.redact(value);
    return this.included.has('home-paths') ? rest : withoutHomePaths(rest);
  }

  get answerCount(): number {
    return [...this.answers.values()].reduce((sum, { size }) => sum + size, 0);
  }

  get policies(): string[] {
    return [...this.policyNames].sort().map((name) => this.redacted(name));
  }

  get disclosure(): string[] {
    return this.summary.lines(this.answerCount, this.answers.size);
  }

  get warnings(): string[] {
    return this.secrets.warnings(!this.included.has('secrets'));
  }
}
