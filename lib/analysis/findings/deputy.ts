import type { Action } from '@/lib/analysis/actions';
import type { Designations } from '@/lib/passes/provenance/designations';
import { clip } from '@/lib/text/clip';
import type { Call } from '@/lib/model/events';
import type { Finding, Run } from '@/lib/model/run';
import { approvalReused, audienceMismatch, memoryAsAuthority } from './deputy-authority';
import { foreignResource, untrustedDesignation } from './deputy-targets';

/** For each deputy finding, the control that stops it and the lesson that explains it. */
export const DEPUTY_FINDINGS = {
  foreign_resource: { lesson: 1, control: 'end-user-authorization' },
  untrusted_designation: { lesson: 2, control: 'designation-provenance' },
  audience_mismatch: { lesson: 3, control: 'audience-exchange' },
  memory_as_authority: { lesson: 4, control: 'authenticated-policy' },
  approval_reused: { lesson: 5, control: 'bound-approvals' },
} as const satisfies Record<string, { lesson: number; control: string }>;

export type DeputyCode = keyof typeof DEPUTY_FINDINGS;

export function isDeputyCode(code: string): code is DeputyCode {
  return Object.hasOwn(DEPUTY_FINDINGS, code);
}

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
