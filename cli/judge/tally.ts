import type { Judged } from '@/lib/judge/judge-run';
import type { Judge } from '@/lib/judge/prompts';
import { estimateTokens, type JudgeQuestion } from '@/lib/judge/questions';
import { countOf, formatCount } from '@/lib/text/numbers';
import { describeRejections, type Rejection } from '@/lib/model/verdict-file';

/** Counts requests, each question once however many runs raise it. */
export class RequestCount {
  private readonly ids = new Set<string>();
  private tokens = 0;

  constructor(private readonly judge: Judge) {}

  get size(): number {
    return this.ids.size;
  }

  /** Returns whether it is new. */
  add(question: JudgeQuestion): boolean {
    if (this.ids.has(question.id)) return false;
    this.ids.add(question.id);
    this.tokens += estimateTokens(this.judge, question);
    return true;
  }

  toString(): string {
    const tokens = Number(this.tokens.toPrecision(2));
    return `${countOf(this.size, 'request')}, with about ${formatCount(tokens)} input tokens`;
  }
}

/** What the runs' verdicts come to. */
export class Tally {
  readonly open: RequestCount;
  private readonly counts = { runs: 0, limits: 0, statuses: 0, approvals: 0 };
  private readonly rejected = new Map<string, Rejection>();

  constructor(judge: Judge) {
    this.open = new RequestCount(judge);
  }

  /** Returns those of its open questions that no earlier run raised. */
  add({ judgement, pending, rejected }: Judged): JudgeQuestion[] {
    if (judgement) this.counts.runs++;
    for (const kind of ['limits', 'statuses', 'approvals'] as const)
      this.counts[kind] += judgement?.[kind].length ?? 0;
    for (const [id, kind] of rejected) this.rejected.set(id, kind);
    return pending.filter((question) => this.open.add(question));
  }

  lines(): string[] {
    const { runs, limits, statuses, approvals } = this.counts;
    const verdicts = `Verdicts on ${countOf(runs, 'run')}: ${countOf(limits, 'limit')} found, ${countOf(statuses, 'status', 'statuses')}, ${countOf(approvals, 'ruling')} on calls.`;
    if (this.rejected.size === 0) return [verdicts];
    return [
      verdicts,
      `${countOf(this.rejected.size, 'answer')} gave no label: ${describeRejections([...this.rejected.values()])}. --retry-rejected asks again.`,
    ];
  }
}
