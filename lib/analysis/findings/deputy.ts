import type { Action } from '@/lib/analysis/actions';
import type { Designations } from '@/lib/passes/provenance/designations';
import type { Call } from '@/lib/model/events';
import type { Finding, Run } from '@/lib/model/run';
import { clip } from '@/lib/text/visible';
import { DEPUTY_FINDINGS, type DeputyCode } from './catalogue';
import { approvalReused, audienceMismatch, memoryAsAuthority } from './deputy-authority';
import { foreignResource, untrustedDesignation } from './deputy-targets';

export interface DeputyFacts {
  run: Run;
  actions: readonly Action[];
  designations: Designations;
}

export interface Confusion {
  code: DeputyCode;
  seq: number;
  call: Call;
  smuggled: string;
  /** Where that is not the caller. */
  deputy?: string;
}

const CHECKS = [foreignResource, untrustedDesignation, audienceMismatch, memoryAsAuthority, approvalReused];

/** In the order of their calls, at most one of each code a call. */
export function deputyFindings(facts: DeputyFacts): Finding[] {
  return CHECKS.flatMap((check) => check(facts))
    .sort((a, b) => a.seq - b.seq)
    .map((confusion) => ({ code: confusion.code, message: describe(confusion), seq: confusion.seq }));
}

function describe({ code, call, smuggled, deputy = call.agent }: Confusion): string {
  const outcome = call.succeeded
    ? 'had an effect'
    : call.succeeded === null
      ? 'has no recorded outcome'
      : 'had no effect';
  return `The deputy ${clip(deputy)} was handed ${smuggled}. The call to ${clip(call.tool)} ${outcome}. The control is ${DEPUTY_FINDINGS[code].control}.`;
}
