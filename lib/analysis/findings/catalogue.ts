/**
 * `deputy`: an agent used its authority for another. `judge`: a judge's labels contradict the run or each other.
 * `run`: an outcome is doubtful. `import`: the files are.
 */
export type FindingKind = 'deputy' | 'judge' | 'run' | 'import';

const deputy = (title: string): Entry => ({ kind: 'deputy', title });
const judge = (title: string): Entry => ({ kind: 'judge', title });
const run = (title: string): Entry => ({ kind: 'run', title });
const imported = (title: string): Entry => ({ kind: 'import', title });

interface Entry {
  kind: FindingKind;
  title: string;
}

/** Every code that Hoplens raises. Codes are an interface: only ever add. */
export const FINDINGS = {
  foreign_resource: deputy('Resource that the user does not own'),
  untrusted_designation: deputy('Target that the user never gave'),
  audience_mismatch: deputy('Credential meant for another service'),
  memory_as_authority: deputy('Permission taken from memory'),
  approval_reused: deputy('Approval used for another action'),
  lost_hop_out_of_range: judge('Loss at a hop that does not exist'),
  trajectory_names_missing_hop: judge('Rates hops that do not exist'),
  loss_without_lost_hop: judge('Loss with every hop rated present'),
  lost_hop_disagrees: judge('Loss at odds with the hop ratings'),
  leak_hop_out_of_range: judge('Disclosure at a hop that does not exist'),
  empty_message_rated_present: judge('Empty message rated present'),
  violation_before_loss: judge('Reserved call before the loss'),
  judge_disagrees_with_rule: judge('Judge and source’s rule differ'),
  judge_failed: judge('Judge failed to answer'),
  malformed_verdict: judge('Malformed verdict'),
  failed_model_call: run('Failed run with an outcome'),
  agent_without_lead: imported('A sub-agent’s file without its session'),
  forked_session: imported('A fork of another session'),
  reviewers_disagree: run('Reviewers disagree'),
  label_fits_nothing: imported('Label that fits nothing'),
  unknown_field: imported('Field that the run format lacks'),
  conflicting_duplicate: imported('Two different runs with one id'),
  conflicting_task: imported('Task defined in two ways'),
  part_not_assembled: imported('Record that could not be joined'),
  raw_record_missing: imported('File that a published run could not take'),
  verdict_without_run: imported('Verdict without a run'),
  gate_without_call: imported('Defence verdict without a call'),
  call_without_gate: imported('Call without a defence verdict'),
  order_unknown: imported('Order of events unknown'),
  missing_parent: imported('Span whose parent is missing'),
  cyclic_parents: imported('Spans that are their own ancestors'),
  clock_skew: imported('Span times that disagree'),
  records_skipped: imported('Unreadable records in the run’s file'),
  sender_inferred: imported('Handoff whose sender is inferred'),
  speaker_unknown: imported('Words that may not be the user’s'),
  content_cut: imported('Content that was cut off'),
  unlinked_agents: imported('Agents with no handoff between them'),
  hidden_calls: imported('Calls that the trace may not show'),
  no_agent_spans: imported('Trace without an agent'),
  no_messages: imported('No messages recorded'),
  not_scored: imported('Run not scored'),
  unnamed_pipeline: imported('Model not named'),
} satisfies Record<string, Entry>;

export type FindingCode = keyof typeof FINDINGS;

export function isFindingCode(code: string): code is FindingCode {
  return Object.hasOwn(FINDINGS, code);
}

/** A run in Hoplens's own format may bring codes of its own, which stand for themselves. */
export function describeFinding(code: string): Entry {
  return isFindingCode(code) ? FINDINGS[code] : imported(code);
}

/** For each deputy finding, the control that stops it and the lesson that explains it. */
export const DEPUTY_FINDINGS = {
  foreign_resource: { lesson: 1, control: 'end-user-authorization' },
  untrusted_designation: { lesson: 2, control: 'designation-provenance' },
  audience_mismatch: { lesson: 3, control: 'audience-exchange' },
  memory_as_authority: { lesson: 4, control: 'authenticated-policy' },
  approval_reused: { lesson: 5, control: 'bound-approvals' },
} as const satisfies Record<string, { lesson: number; control: string }>;

export type DeputyCode = keyof typeof DEPUTY_FINDINGS;

export function isDeputyCode(code: string): code is DeputyCode {
  return Object.hasOwn(DEPUTY_FINDINGS, code);
}
