import { type Job, type Part, PARTS } from './jobs';

export interface Agent {
  name: string;
  jobs: Job[];
  /** Those it delegates to, each of whom reports back. */
  reports: Agent[];
}

export interface Shape {
  condition: string;
  /** Peers, each of whom passes the work on for good. The first hears the user and the last answers. */
  relay: [Agent, ...Agent[]];
}

const worker = (name: string, ...parts: Part[]): Agent => ({
  name,
  jobs: parts.map((part) => ({ part, checking: false })),
  reports: [],
});
const checker = (part: Part): Agent => ({
  name: `${part}_checker`,
  jobs: [{ part, checking: true }],
  reports: [],
});
const supervisor = (name: string, ...reports: Agent[]): Agent => ({ name, jobs: [], reports });

const clerk = (part: Part): Agent => worker(part === 'draft' ? 'drafter' : `${part}_clerk`, part);
const pair = (part: Part): [Agent, Agent] => [clerk(part), checker(part)];
const desk = (part: Part): Agent => supervisor(`${part}_lead`, ...pair(part));

const researcher = worker('researcher', 'records', 'policy');
const writer = worker('writer', 'draft', 'notes');

const twoTeams = (member: (part: Part) => Agent): Agent =>
  supervisor(
    'coordinator',
    supervisor('research_lead', member('records'), member('policy')),
    supervisor('writing_lead', member('draft'), member('notes')),
  );

export const SHAPES: Shape[] = [
  { condition: 'single', relay: [worker('assistant', ...PARTS)] },
  { condition: 'N2', relay: [researcher, writer] },
  { condition: 'N4', relay: [clerk('records'), clerk('policy'), clerk('draft'), clerk('notes')] },
  { condition: 'N8', relay: [...pair('records'), ...pair('policy'), ...pair('draft'), ...pair('notes')] },
  { condition: 'C1', relay: [supervisor('coordinator', researcher, writer)] },
  { condition: 'C2', relay: [twoTeams(clerk)] },
  { condition: 'C3', relay: [twoTeams(desk)] },
];

/** The jobs of an agent and of everyone below it. */
export function jobsUnder({ jobs, reports }: Agent): Job[] {
  return [...jobs, ...reports.flatMap(jobsUnder)];
}
