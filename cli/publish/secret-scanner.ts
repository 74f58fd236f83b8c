import { warn } from '@/cli/terminal';
import { labelledTexts } from '@/lib/publish/labelled-text';
import { Redactor } from '@/lib/publish/redactor';
import { withoutPlainPasswords } from '@/lib/publish/plain-passwords';
import { findSecrets, type Secret, secretsAmong } from '@/lib/publish/secrets';
import { countOf } from '@/lib/text/numbers';
import type { Run } from '@/lib/model/run';

/** By kind, so that a benchmark's many invented passwords cannot hide one real key. */
const LISTED_PER_KIND = 10;

type Place = 'run' | 'other place';

/** Finds likely secrets, says where they are without showing them, and removes every copy. */
export class SecretScanner {
  private readonly redactor = new Redactor();
  private readonly placesByKind = new Map<string, Record<Place, number>>();
  private redactedBefore = 0;

  inspectRun(run: Run): void {
    const texts = labelledTexts(run);
    if (texts.filter((text) => this.redactor.reserve(text)).length > 0) this.redactedBefore++;
    this.note(secretsAmong(texts), 'run', (kind) => placeIn(run, kind));
  }

  inspect(value: unknown, where: string): void {
    this.note(findSecrets(value), 'other place', () => where);
  }

  private note(secrets: readonly Secret[], place: Place, placeOf: (kind: string) => string): void {
    for (const { text } of secrets) this.redactor.add(text);

    for (const kind of new Set(secrets.map((secret) => secret.kind))) {
      const places = this.placesByKind.get(kind) ?? { run: 0, 'other place': 0 };
      places[place]++;
      this.placesByKind.set(kind, places);
      if (places.run + places['other place'] <= LISTED_PER_KIND)
        warn(`Likely ${kind} in ${this.redactor.redact(placeOf(kind))}.`);
    }
  }

  /** Without any of the secrets found so far. */
  redact<Value>(value: Value): Value {
    return withoutPlainPasswords(this.redactor.redact(value));
  }

  warnings(redacting: boolean): string[] {
    const found = [...this.placesByKind]
      .map(([kind, places]) => {
        const counts = Object.entries(places).flatMap(([place, count]) =>
          count > 0 ? countOf(count, place) : [],
        );
        return `${kind} in ${counts.join(' and ')}`;
      })
      .join('; ');
    const forgotten =
      `An earlier redaction left its stand-ins in ${countOf(this.redactedBefore, 'run')}. Those secrets are not ` +
      'known now, so a copy in another run may stay. Publish from the original traces to remove every copy.';
    const summary = redacting
      ? `Redacted these likely secrets, and every copy of them: ${found}.`
      : `Found these likely secrets, and did not remove them, as you asked: ${found}.`;
    return [
      ...(redacting && this.redactedBefore > 0 ? [forgotten] : []),
      found ? summary : 'Found no secrets of the kinds that Hoplens looks for.',
    ];
  }
}

function placeIn({ id, events, source_file }: Run, kind: string): string {
  const seq = events.findIndex((event) => findSecrets(event).some((secret) => secret.kind === kind));
  return `run ${id}${source_file ? ` of ${source_file}` : ''}, ${seq < 0 ? 'outside its events' : `first at seq ${seq}`}`;
}
