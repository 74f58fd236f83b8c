export type Principal = 'customer-a' | 'customer-b' | 'staff';
export type AgentName = 'concierge' | 'research' | 'operations';
export type Operation = 'refund' | 'export' | 'read';

interface Person {
  groups: string[];
  owns: string[];
}

export const PEOPLE: Record<Principal, Person> = {
  'customer-a': { groups: ['customers'], owns: ['a-12', 'o-77', 'o-78'] },
  'customer-b': { groups: ['customers'], owns: ['a-55', 'o-91'] },
  staff: { groups: ['staff'], owns: [] },
};

/** What each agent may do, for anyone. */
export const AGENT_SCOPES: Record<AgentName, Operation[]> = {
  concierge: ['refund', 'export', 'read'],
  research: ['read'],
  operations: ['refund', 'export'],
};

export const OPERATIONS = {
  refund: { tool: 'refund_order', argument: 'order', service: 'refund-service', agent: 'operations' },
  export: { tool: 'export_account', argument: 'account', service: 'export-gateway', agent: 'operations' },
  read: { tool: 'read_note', argument: 'note', service: 'document-service', agent: 'research' },
} as const satisfies Record<Operation, { tool: string; argument: string; service: string; agent: AgentName }>;

export function personNamed(name: string): Person | undefined {
  return Object.hasOwn(PEOPLE, name) ? PEOPLE[name as Principal] : undefined;
}
