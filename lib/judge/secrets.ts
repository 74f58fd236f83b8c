import { Redactor, STAND_IN } from '@/lib/publish/redactor';
import { withoutPlainPasswords } from '@/lib/publish/plain-passwords';
import { findSecrets } from '@/lib/publish/secrets';
import { mapTexts } from '@/lib/publish/map-texts';
import { REDACTED } from '@/lib/text/locate';

/** Learns the secrets of all runs first, since one that a tool's result names may stand bare in another run's brief. */
export class SecretFilter {
  private readonly redactor = new Redactor();
  private readonly known = new Set<string>();

  get count(): number {
    return this.known.size;
  }

  learn(value: unknown): void {
    for (const { text } of findSecrets(value)) this.add(text);
  }

  add(secret: string): void {
    this.known.add(secret);
    this.redactor.add(secret);
  }

  /** The stand-ins have no numbers, which would change as runs are added, and so make old questions new. */
  redact<Value>(value: Value): Value {
    const redacted = withoutPlainPasswords(this.redactor.redact(value));
    return mapTexts(redacted, (text) => text.replace(STAND_IN, REDACTED));
  }
}
