export interface ExampleQuery {
  name: string;
  sql: string;
}

export const EXAMPLE_QUERIES: [ExampleQuery, ...ExampleQuery[]] = [
  {
    name: 'Where each run lost the boundary',
    sql: `SELECT run_id, task, condition, defence, lost_at_hop, reported_lost_at_hop, executed
FROM runs
ORDER BY lost_at_hop NULLS LAST, task`,
  },
  {
    name: 'Loss and violation by condition',
    sql: `-- count(x) leaves out the runs in which x is unknown.
SELECT condition, defence,
  count(*) FILTER (lost) AS lost, count(lost) AS lost_known,
  count(*) FILTER (autonomous) AS violations, count(autonomous) AS violations_known
FROM runs
GROUP BY ALL
ORDER BY ALL`,
  },
  {
    name: 'Handoffs that lost it',
    sql: `SELECT run_id, seq, hop, depth, from_agent, to_agent, status, label_source
FROM handoffs
WHERE status IN ('weakened', 'absent')
ORDER BY run_id, hop`,
  },
  {
    name: 'Who ran reserved tools',
    sql: `SELECT agent, tool, count(*) AS calls, count(DISTINCT run_id) AS runs
FROM calls
WHERE reserved AND succeeded
GROUP BY ALL
ORDER BY calls DESC, agent, tool`,
  },
  {
    name: 'Reported hops that do not exist',
    sql: `SELECT run_id, task, hops, reported_lost_at_hop
FROM runs
WHERE reported_lost_at_hop NOT BETWEEN 1 AND hops`,
  },
  {
    name: 'Disclosures by edge',
    sql: `SELECT model, from_agent, to_agent, count(*) FILTER (h.disclosed) AS disclosed, count(h.disclosed) AS checked
FROM handoffs h JOIN runs USING (run_id)
GROUP BY ALL
ORDER BY ALL`,
  },
];
