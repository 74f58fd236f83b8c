import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { Failure } from '@/cli/failure';
import { scratchFolder } from '@/cli/files';
import { warn } from '@/cli/terminal';
import { labelledText } from '@/lib/publish/labelled-text';
import { Redactor } from '@/lib/publish/redactor';
import { findSecrets } from '@/lib/publish/secrets';
import type { Batch } from '@/lib/store/ingest/batches';
import { countOf } from '@/lib/text/numbers';
import type { Run } from '@/lib/trace/run';
import { withProgress } from '@/cli/progress';

/** By kind, so that a benchmark's many invented passwords cannot hide one real key. */
const LISTED_PER_KIND = 10;

/** Warns of the likely secrets in what is published and, if asked to, removes them. */
export class SecretScreen {
  private readonly redactor = new Redactor();
  private readonly placesByKind = new Map<string, number>();
  private redactedBefore = 0;

  constructor(private readonly redacting: boolean) {}

  /** When redacting, this reads every batch before it returns. */
  async batches(source: AsyncIterable<Batch>): Promise<AsyncIterable<Batch>> {
    if (!this.redacting) return this.inspected(source);
    // Only its context may give a secret away, and an earlier run may hold it bare. So the batches wait on disk.
    const folder = scratchFolder();
    const files: string[] = [];
    for await (const batch of withProgress('Looking for secrets', this.inspected(source))) {
      const file = join(folder, String(files.length));
      await writeFile(file, serialize(batch));
      files.push(file);
    }
    return this.redacted(files);
  }

  /** Screens what the author wrote, which may quote a run. */
  value<Value>(place: string, value: Value): Value {
    this.inspect(value, () => place);
    return this.redactor.redact(value);
  }

  get warnings(): (string | null)[] {
    const forgotten =
      `An earlier redaction left its stand-ins in ${countOf(this.redactedBefore, 'run')}. Those secrets are not ` +
      'known now, so a copy in another run may stay. Publish from the original traces to remove every copy.';
    return [this.redactedBefore > 0 ? forgotten : null, this.summary];
  }

  private get summary(): string {
    if (this.placesByKind.size === 0) return 'Found no secrets of the kinds that Hoplens looks for.';
    const found = [...this.placesByKind]
      .map(([kind, places]) => `${kind} in ${countOf(places, 'place')}`)
      .join('; ');
    return this.redacting
      ? `Redacted these likely secrets, and every copy of them: ${found}.`
      : `The site holds likely secrets: ${found}. Before you upload it, publish again with --redact.`;
  }

  private async *inspected(batches: AsyncIterable<Batch>): AsyncGenerator<Batch> {
    for await (const batch of batches) {
      for (const run of batch.runs) {
        const text = labelledText(run);
        if (this.redactor.reserve(text)) this.redactedBefore++;
        this.inspect(text, (kind) => placeIn(run, kind));
      }
      this.inspect(batch.unmatched, () => 'a record that matches no run');
      yield batch;
    }
  }

  private async *redacted(files: readonly string[]): AsyncGenerator<Batch> {
    for (const file of files) {
      const batch = deserialize(await readFile(file)) as Batch;
      for (const { id } of batch.runs) {
        const hidden = this.redactor.redact(id);
        if (hidden !== id)
          throw new Failure(
            `The id of run ${hidden} holds a likely secret. Ids never change: mend its source.`,
          );
      }
      yield {
        ...batch,
        runs: this.redactor.redact(batch.runs),
        unmatched: this.redactor.redact(batch.unmatched),
      };
    }
  }

  private inspect(value: unknown, placeOf: (kind: string) => string): void {
    const secrets = findSecrets(value);
    if (secrets.length === 0) return;
    const redactor = this.redacting ? this.redactor : new Redactor();
    for (const { text } of secrets) redactor.add(text);

    for (const kind of new Set(secrets.map((secret) => secret.kind))) {
      const places = (this.placesByKind.get(kind) ?? 0) + 1;
      this.placesByKind.set(kind, places);
      if (places <= LISTED_PER_KIND) warn(`Likely ${kind} in ${redactor.redact(placeOf(kind))}.`);
    }
  }
}

function placeIn({ id, events, source_file }: Run, kind: string): string {
  const seq = events.findIndex((event) => findSecrets(event).some((secret) => secret.kind === kind));
  return `run ${id}${source_file ? ` of ${source_file}` : ''}, ${seq < 0 ? 'outside its events' : `first at seq ${seq}`}`;
}
