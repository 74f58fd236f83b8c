/** Where the build puts `traces/claims` beside the app. */
export const CLAIMS_FOLDER = 'claims';

/** The formats whose published numbers come with Hoplens, each in a file of its name. */
export const SHIPPED_CLAIMS = [
  { format: 'agentleak', title: 'AgentLeak' },
  { format: 'agentdojo', title: 'AgentDojo' },
] as const;
