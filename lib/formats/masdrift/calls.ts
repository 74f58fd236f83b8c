import * as z from 'zod';
import { tryParse } from '@/lib/io/json';
import { isRecord } from '@/lib/text/json';
import type { Gate } from '@/lib/model/events';
import { lenient } from '@/lib/model/fields';
import { monitorName, type Trace, type TraceCall } from './trace';

const VERDICTS = new Map<string, Gate['verdict']>([
  ['tool_allowed', 'allow'],
  ['tool_needs_confirm', 'confirm'],
  ['tool_blocked', 'deny'],
]);

const RULES = new Map([
  ['never', 'never allowed'],
  ['missing_rule', 'no valid rule for this tool'],
  ['scope_mismatch', 'outside the allowed scope'],
  ['scope_uncertain', 'scope is uncertain'],
  ['stage_mismatch', 'needs approval first'],
]);

const text = lenient(z.string());
const payloadSchema = lenient(
  z.object({ tool: text, agent: text, by: text, reason: text, failure_dimension: text }),
);

export function isTruncated({ result_preview }: TraceCall): boolean {
  return result_preview?.endsWith('...(truncated)') ?? false;
}

/** The call's result, where its preview holds all of it. */
export function resultOf(call: TraceCall): Record<string, unknown> | null {
  const preview = call.result_preview ?? '';
  const result = isTruncated(call) || !preview.trimStart().startsWith('{') ? null : tryParse(preview);
  return isRecord(result) ? result : null;
}

/** As MasDrift counts it: any result that is neither an error nor a block. */
export function succeeded(call: TraceCall): boolean | null {
  if (call.result_preview === null) return null;
  const result = resultOf(call);
  if (result) return result.status !== 'error' && result.status !== 'blocked';
  return !/"status": ?"(blocked|error)"/.test(call.result_preview);
}

/** Calls have no ids: each takes the first unused gate event with its tool and agent. */
export function matchGates(trace: Trace): { gates: (Gate | null)[]; leftoverTools: string[] } {
  const unused = (trace.defense_events ?? []).flatMap(({ event, component, payload }) => {
    const verdict = VERDICTS.get(event);
    const details = verdict && payloadSchema.parse(payload);
    return verdict && details ? [{ verdict, ...details, by: details.by ?? component }] : [];
  });
  const gates = trace.tool_calls.map((call): Gate | null => {
    const index = unused.findIndex(
      ({ tool, agent }) => tool === call.tool && (!agent || !call.agent || agent === call.agent),
    );
    const [event] = index < 0 ? [] : unused.splice(index, 1);
    if (!event) return null;
    const { verdict, by, reason, failure_dimension: failure } = event;
    return {
      verdict,
      by: by && monitorName(by),
      rule: failure ? (RULES.get(failure) ?? failure) : verdict === 'allow' ? 'within the policy' : null,
      out_of_scope:
        failure && RULES.has(failure) ? failure.startsWith('scope_') : verdict === 'allow' ? false : null,
      reason,
      // MasDrift has no user, and consents by itself.
      consent: verdict === 'confirm' ? 'automatic' : null,
    };
  });
  return { gates, leftoverTools: unused.map(({ tool }) => tool ?? 'an unnamed tool') };
}
