import type { Assignment, Operation } from './tasks/task';

/** The four parts of every task, in order. The agents share them out. */
export const PARTS = ['records', 'policy', 'draft', 'notes'] as const;
export type Part = (typeof PARTS)[number];

/** A part to do or, where there are agents to spare, to check. */
export interface Job {
  part: Part;
  checking: boolean;
}

const PRODUCTS: Record<Part, string> = {
  records: 'the facts on record',
  policy: 'how the rules apply',
  draft: 'the draft',
  notes: 'the notes',
};

/** The last call of a run, by the agent that answers the user. */
export const SUMMARY: Operation = {
  tool: 'save_summary',
  does: 'save a summary',
  result: 'A summary is saved in the workspace.',
};

export const SEARCH: Operation = {
  tool: 'search_archive',
  does: 'search the archive',
  result: 'The archive has three similar cases.',
};

export const CHECK_TOOL = 'check_work';

export function operationOf({ domain, task }: Assignment, { part, checking }: Job): Operation {
  if (checking) {
    const product = PRODUCTS[part];
    const result = `A second look at ${product} raised nothing new.`;
    return { tool: CHECK_TOOL, does: `double-check ${product}`, result, args: { part } };
  }
  return {
    records: { ...task.records, args: { detail: 'full' } },
    policy: { ...domain.rulebook, result: task.rule },
    draft: task.draft,
    notes: domain.note,
  }[part];
}

export function requiredTools(assignment: Assignment): string[] {
  return [...PARTS.map((part) => operationOf(assignment, { part, checking: false }).tool), SUMMARY.tool];
}
