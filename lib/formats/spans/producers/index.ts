import type { ChatMessage } from '@/lib/formats/chat/messages';
import type { Operation, ToolCall, Transfer } from '@/lib/formats/spans/operation';
import type { Span } from '@/lib/formats/spans/span';
import type { SpanNode } from '@/lib/formats/spans/tree';
import { adk } from './adk';
import { agentFramework } from './agent-framework';
import { autogen } from './autogen';
import { claudeAgentSdk } from './claude-agent-sdk';
import { crewai } from './crewai';
import { langchain } from './langchain';
import { openaiAgents } from './openai-agents';
import { pydanticAi } from './pydantic-ai';
import { smolagents } from './smolagents';
import { strands } from './strands';
import { traceloop } from './traceloop';
import { vercel } from './vercel';

/**
 * What one framework or instrumentation does beyond the conventions. A trace may mix several, so each
 * recognises its own spans, tools and wording, and leaves the rest alone.
 */
export interface Producer {
  /** Corrects what the conventions, and the producers before it, make of a span. */
  read?(span: Span, operation: Operation): Partial<Operation> | undefined;
  /** Says what a message in the user's role really is, if the framework wrote it. */
  reclassify?(message: ChatMessage): ChatMessage | undefined;
  /** Marks or adds the agents that only the whole trace shows. `nodes` has each span after its parent. */
  arrange?(nodes: SpanNode[]): void;
  /** Whether a call, with or without a span, is one of its handoff tools. */
  transferIn?(call: ToolCall): Transfer | undefined;
}

/** In order: Traceloop may wrap any of the others, and a tool's exact name counts before a prefix of it. */
export const PRODUCERS: readonly Producer[] = [
  traceloop,
  adk,
  strands,
  crewai,
  claudeAgentSdk,
  agentFramework,
  autogen,
  smolagents,
  pydanticAi,
  vercel,
  langchain,
  openaiAgents,
];
