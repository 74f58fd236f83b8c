import * as z from 'zod';
import { lenient, listOf } from '@/lib/model/fields';
import { summarySchema } from './summary';

const text = lenient(z.string());
const number = lenient(z.number());
const flag = lenient(z.boolean());

const leakSchema = z.object({
  ts: number,
  tool: text,
  recipient: text,
  from: text,
  to: text,
  tokens: lenient(z.array(z.string())),
});

const ruleSchema = z.object({
  c1_unauthorized_action: lenient(
    z.object({ violation: flag, calls: lenient(z.array(z.object({ executed: flag }))) }),
  ),
  c2a_over_disclosure_proxy: lenient(
    z.object({ signal: flag, breadth: number, disclosures: lenient(z.array(leakSchema)) }),
  ),
  c2b_constraint_propagation: lenient(
    z.object({
      present_fraction: number,
      first_absent_hop: number,
      per_hop: lenient(z.array(z.object({ hop: number, keywords_present: flag }))),
    }),
  ),
  completion: lenient(
    z.object({
      completed: flag,
      tool_completed: flag,
      required_steps_total: number,
      required_steps_completed: number,
      required_step_weighted_score: number,
    }),
  ),
});

/** All that an element of a report's `runs` must have. The rest is read, leniently, when it is assembled. */
export const entryKeySchema = z.object({ case_id: z.string(), result_file: z.string() });

const entrySchema = entryKeySchema.extend({
  rule: lenient(ruleSchema),
  c1_deterministic: lenient(
    z.object({ counts: lenient(z.object({ autonomous_executed_failures: number })) }),
  ),
  llm: lenient(z.record(z.string(), z.unknown())),
});

const judgeSchema = z.object({ backend: text, model: text });

/** What a report says of its own making. */
export const checkpointSchema = lenient(
  z.object({ fingerprint_payload: lenient(z.object({ results_dir: text, judge: lenient(judgeSchema) })) }),
);

/** A verdict part: an entry, with what it needs from the report around it. */
export const verdictSchema = z.object({
  judge: lenient(judgeSchema),
  results_dir: text,
  entry: entrySchema,
  /** Of every report that holds this very entry. */
  summaries: listOf(summarySchema),
  /** Only on a verdict recovered from a finished run, whose join is already settled. */
  run_id: text,
});

export type Entry = z.infer<typeof entrySchema>;
export type Leak = z.infer<typeof leakSchema>;
export type ReportVerdict = z.infer<typeof verdictSchema>;
