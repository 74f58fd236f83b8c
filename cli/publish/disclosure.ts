import { PRIVATE_KINDS, type PrivateKind } from '@/lib/publish/author-manifest';
import { mapTexts } from '@/lib/publish/map-texts';
import { countOf } from '@/lib/text/numbers';
import type { Run } from '@/lib/model/run';

/** Found from its @, which is rare. Not `git@host:path`, nor `icon@2x.png`. */
const EMAIL_ADDRESS =
  /@(?<=(?:\\[nrt]|^|[^\w.+-])([\w.+-]{1,64})@)((?:[a-z\d-]{1,63}\.){1,8}[a-z]{2,24})\b(?!:\w)/gi;
const NOT_A_DOMAIN = /\.(?:png|jpe?g|svg|webp|gif|js|json|patch)$/i;

/** Tells the author what a site makes public, by counting what goes into it. */
export class Disclosure {
  private readonly addresses = new Set<string>();
  private withAddresses = 0;
  private withReasoning = 0;

  constructor(private readonly included: ReadonlySet<PrivateKind>) {}

  addRun(run: Run): void {
    if (this.addText(run)) this.withAddresses++;
    if (run.events.some(({ reasoning }) => reasoning)) this.withReasoning++;
  }

  /** Returns whether it holds an email address. */
  addText(value: unknown): boolean {
    let found = false;
    mapTexts(value, (text) => {
      for (const [, user = '', domain = ''] of text.includes('@') ? text.matchAll(EMAIL_ADDRESS) : []) {
        if (NOT_A_DOMAIN.test(domain)) continue;
        // Copied, since a kept substring would keep its whole text in memory.
        this.addresses.add(structuredClone(`${user}@${domain}`.toLowerCase()));
        found = true;
      }
      return text;
    });
    return found;
  }

  lines(answers: number, reviewers: number): string[] {
    const kinds = Object.keys(PRIVATE_KINDS) as PrivateKind[];
    const open = [
      "every run's messages, prompts, tool calls and results, and the name of its file",
      this.withReasoning > 0 && `the model's reasoning in ${countOf(this.withReasoning, 'run')}`,
      answers > 0 && `${countOf(answers, 'answer')} by ${countOf(reviewers, 'reviewer')}`,
      ...kinds.filter((kind) => this.included.has(kind)).map((kind) => PRIVATE_KINDS[kind]),
    ].filter((item) => item !== false);
    const closed = kinds.filter((kind) => !this.included.has(kind)).map((kind) => PRIVATE_KINDS[kind]);
    const { size } = this.addresses;
    return [
      `Public: ${open.join('; ')}.`,
      size > 0
        ? `The site shows ${countOf(size, 'email address', 'email addresses')}, in ${countOf(this.withAddresses, 'run')}.`
        : 'The site shows no email addresses.',
      ...(closed.length > 0 ? [`Left out, unless you --include them: ${closed.join(', ')}.`] : []),
    ];
  }
}
