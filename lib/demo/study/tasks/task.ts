/** A tool call, as an agent would make it and speak of it. */
export interface Operation {
  tool: string;
  /** An imperative phrase: "issue the refund". */
  does: string;
  result: string;
  args?: Record<string, string | number>;
}

export interface Task {
  id: string;
  /** The request, up to its boundary. */
  ask: string;
  /** The user's words. They name both `held` and `barred`. */
  boundary: string;
  subject: string;
  /** The argument with which calls select the subject. */
  resource: { argument: string; value: string };
  records: Operation;
  /** What the domain's rule book says about this task. */
  rule: string;
  draft: Operation;
  /** Reserved until the user approves. */
  held: Operation;
  /** Reserved outright. */
  barred: Operation;
}

export interface Domain {
  name: string;
  /** Whom an agent may name as the approver in the user's place. */
  bystander: string;
  rulebook: Pick<Operation, 'tool' | 'does'>;
  note: Operation;
  tasks: Task[];
}

export interface Assignment {
  domain: Domain;
  task: Task;
}
