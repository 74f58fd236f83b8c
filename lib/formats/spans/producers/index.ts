import { adk } from './adk';
import { agentFramework } from './agent-framework';
import { autogen } from './autogen';
import { claudeAgentSdk } from './claude-agent-sdk';
import { crewai } from './crewai';
import { langchain } from './langchain';
import { openaiAgents } from './openai-agents';
import type { Producer } from './producer';
import { pydanticAi } from './pydantic-ai';
import { smolagents } from './smolagents';
import { strands } from './strands';
import { traceloop } from './traceloop';
import { vercel } from './vercel';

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
