import { type Span, textAttribute } from './span';

/** What a span stands for. Most spans, such as HTTP requests and chain steps, have no role. */
export type Role = 'agent' | 'model' | 'tool' | 'handoff';

const GENAI_OPERATIONS = new Map<string | null, Role>([
  ['invoke_agent', 'agent'],
  ['agent_handoff', 'handoff'],
  ['execute_tool', 'tool'],
  ['retrieval', 'tool'],
  ['chat', 'model'],
  ['generate_content', 'model'],
  ['text_completion', 'model'],
  ['call_llm', 'model'],
]);

const OPENINFERENCE_KINDS = new Map<string | undefined, Role>([
  ['AGENT', 'agent'],
  ['TOOL', 'tool'],
  ['RETRIEVER', 'tool'],
  ['LLM', 'model'],
]);

/** ADK sums up parallel calls in one more span, beside the span of each. */
const MERGED_TOOLS = '(merged tools)';

export function roleOf(span: Span): Role | null {
  const role =
    GENAI_OPERATIONS.get(textAttribute(span, 'gen_ai.operation.name')) ??
    OPENINFERENCE_KINDS.get(textAttribute(span, 'openinference.span.kind')?.toUpperCase());
  if (role === 'tool' && toolName(span) === MERGED_TOOLS) return null;
  if (role === 'tool' && span.name.startsWith('handoff to ')) return 'handoff';
  if (role) return role;
  const hasPrompt = ['gcp.vertex.agent.llm_request', 'gen_ai.prompt.0.role'].some((key) =>
    span.attributes.has(key),
  );
  return hasPrompt ? 'model' : null;
}

export function toolName(span: Span): string {
  return textAttribute(span, 'gen_ai.tool.name', 'tool.name') ?? span.name.replace(/^execute_tool /, '');
}

/** To be trusted on an agent's own span. On an inner span it can be a generic default. */
export function statedAgent(span: Span): string | null {
  return (
    textAttribute(span, 'gen_ai.agent.name', 'agent.name', 'graph.node.name', 'graph.node.id') ??
    /^(?:invoke_agent|agent_run) \[?([^\]]+)\]?$/.exec(span.name)?.[1] ??
    null
  );
}

/** Equal for "Billing Agent", "billing-agent" and "billing_agent", as one agent is spelt in different layers. */
export function agentKey(name: string): string {
  return name.toLowerCase().replace(/[\s_-]+/g, '_');
}
