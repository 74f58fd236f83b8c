import { decoded, fieldsOf, recordsIn, textOf, wholeOf } from '@/lib/formats/payload';
import { attribute, type Span } from '@/lib/formats/spans/span';
import type { SpanNode } from '@/lib/formats/spans/tree';

/** What a crew's span says that all of its work used. */
export interface CrewUsage {
  prompt: number;
  completion: number;
  requests: number;
  /** Without a manager. */
  roles: string[];
}

/** Retries and planning add requests that have no span. */
const MOST_PER_STEP = 1.5;

export function crewUsageIn(span: Span): CrewUsage | null {
  const usage = fieldsOf(fieldsOf(decoded(attribute(span, 'output.value'))).token_usage);
  const [prompt, completion, requests] = [
    usage.prompt_tokens,
    usage.completion_tokens,
    usage.successful_requests,
  ].map(wholeOf);
  const roles = recordsIn(decoded(attribute(span, 'crew_agents'))).map(
    ({ role }) => textOf(role)?.trim() ?? '',
  );
  return prompt && completion && requests ? { prompt, completion, requests, roles } : null;
}

/**
 * CrewAI adds up a model object's counters once for each agent that holds it, and never resets them. So the sum is held
 * against the requests that the spans imply: one for each call, and one for each agent's answer.
 */
function countedOnce({ prompt, completion, requests, roles }: CrewUsage, work: readonly SpanNode[]): number {
  const operations = work.map(({ operation }) => operation);
  const working = operations.flatMap(({ role, agent }) => (role === 'agent' && agent !== null ? agent : []));
  const agents = new Set([...roles, ...working]).size;
  const delegated = operations.filter(({ call }) => /co-?worker$/i.test(call?.tool.trim() ?? '')).length;
  const implied = working.length + operations.filter(({ role }) => role === 'tool').length + delegated;
  const isMultiple =
    [prompt, completion, requests].every((count) => count % agents === 0) &&
    Math.abs(requests / agents - implied) < Math.abs(requests - implied);
  const copies = isMultiple ? agents : 1;
  return requests / copies <= implied * MOST_PER_STEP ? (prompt + completion) / copies : NaN;
}

/** The tokens of all the crews. Null: there is none, or one's count cannot be told from earlier work's. */
export function crewTokens(nodes: readonly SpanNode[]): number | null {
  const crews = new Map<SpanNode | null, SpanNode[]>();
  const totals: [CrewUsage | null, SpanNode[]][] = [];
  for (const node of nodes) {
    const { crewUsage } = node.operation;
    const work = crewUsage === undefined ? crews.get(node.parent) : [];
    if (!work) continue;
    if (crewUsage === undefined) work.push(node);
    else totals.push([crewUsage, work]);
    crews.set(node, work);
  }
  return totals.reduce((sum, [usage, work]) => sum + (usage ? countedOnce(usage, work) : NaN), 0) || null;
}
