/** The formats that Hoplens reads. Imports nothing, so that the first screen can name them cheaply. */
export const FORMATS = [
  { format: 'claude-code', title: 'Claude Code', files: 'transcripts, or a whole projects folder' },
  { format: 'masdrift', title: 'MasDrift', files: 'traces, evaluation reports, task and environment files' },
  { format: 'agentleak', title: 'AgentLeak', files: 'trace files' },
  { format: 'agentdojo', title: 'AgentDojo', files: 'the files of its runs folder' },
  { format: 'adk', title: 'Google ADK', files: 'sessions' },
  { format: 'openai-agents', title: 'OpenAI Agents SDK', files: 'traces and spans, as JSON Lines' },
  { format: 'otel', title: 'OpenTelemetry', files: 'GenAI and OpenInference spans, as JSON' },
  { format: 'hoplens', title: 'Hoplens', files: 'JSON Lines, one run a line' },
] as const;

export const formatTitle = (name: string): string =>
  FORMATS.find(({ format }) => format === name)?.title ?? name;
