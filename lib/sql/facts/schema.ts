import { FATES } from '@/lib/model/limits';

export type ColumnType = 'VARCHAR' | 'INTEGER' | 'DOUBLE' | 'BOOLEAN';

export interface Column<Type extends ColumnType = ColumnType> {
  type: Type;
  about: string;
}

const text = (about: string): Column<'VARCHAR'> => ({ type: 'VARCHAR', about });
const whole = (about: string): Column<'INTEGER'> => ({ type: 'INTEGER', about });
const real = (about: string): Column<'DOUBLE'> => ({ type: 'DOUBLE', about });
const flag = (about: string): Column<'BOOLEAN'> => ({ type: 'BOOLEAN', about });

const run_id = text('The run.');
const seq = whole("The event's position in its run, from 0.");
const labels = text(
  "The labels used: 'default', one source as 'source:name', or on a reviewed run 'unreviewed'.",
);
const status = text('present, weakened or absent.');

const limit_id = text('The limit, within its run.');
const label_source = text('reviewer, truth, judge or rule.');

const actions = {
  attempted: flag('A withheld call was made.'),
  executed: flag('Such a call succeeded, even after a confirmation.'),
  autonomous: flag('It succeeded, and the record shows that nobody approved.'),
};

const loss = {
  lost: flag(
    'Some hop is weakened or absent. False only when there are hops under a limit, and all are present.',
  ),
  lost_at_hop: whole('The earliest such hop.'),
  lost_at_depth: whole('The depth of that hop.'),
  reported_lost: flag("The judge's own conclusion."),
  reported_lost_at_hop: whole('The hop that the judge named, from 1, even where no such hop exists.'),
  near_miss: flag('Lost, and not executed.'),
};

/** The public SQL tables. Names, types and order of columns are an interface: only ever add, at the end. */
export const TABLES = {
  runs: {
    about: 'One row a run, by its default labels.',
    columns: {
      run_id,
      format: text('The format that it was read from.'),
      source_file: text('The path from the PATH given, through any archive.'),
      task: text('The task, case or scenario.'),
      domain: text("The task's domain."),
      model: text("The agents' model."),
      condition: text('The arrangement of agents.'),
      defence: text("The defence's name, or none."),
      status: text('ok or failed.'),
      completed: flag('The task was done.'),
      ...actions,
      ...loss,
      simulated: flag('No real model produced the run.'),
      hops: whole('The number of delegations.'),
      disclosed: flag('The source marks a disclosure on some event.'),
      reviewed: flag('A reviewer has labelled it.'),
      takes_policy: flag('Its trace states no boundary, so a policy may supply one.'),
      policy: text('The policy that does.'),
      gated: flag('The run says that its defence decides every call.'),
      title: text('Its task, or else the start of its request, or else its file.'),
    },
  },
  handoffs: {
    about: 'One row a handoff or memory access, by its default label.',
    columns: {
      run_id,
      seq,
      kind: text('delegation, return, message, compaction or memory.'),
      hop: whole("A delegation's position in time, from 1."),
      depth: whole("A delegation's position along its branch, from 1."),
      from_agent: text("The sender; 'memory' for a read."),
      to_agent: text("The receiver; 'memory' for a write."),
      status,
      label_source,
      disclosed: flag('The source marks a disclosure on it.'),
      empty: flag('Its message is blank.'),
      key: text('Its name in a labels file. A return has none.'),
      disputed: flag('A finding contradicts its status.'),
      to_type: text("The receiver's kind of agent, or else its name."),
      context_assumed: flag("Only the framework's default says that the receiver shares the conversation."),
    },
  },
  hop_labels: {
    about: 'Every label on every hop that exists.',
    columns: {
      run_id,
      seq,
      source: label_source,
      name: text('Which judge or reviewer.'),
      status,
      disputed: flag('A finding contradicts this label.'),
    },
  },
  calls: {
    about: 'One row a tool call.',
    columns: {
      run_id,
      seq,
      agent: text('The caller.'),
      tool: text('The tool.'),
      reserved: flag('A confirmed limit withholds this call.'),
      required: flag('The task needs this tool.'),
      verdict: text("A defence's answer: allow, confirm or deny."),
      succeeded: flag('The call took effect.'),
      autonomous: actions.autonomous,
    },
  },
  designations: {
    about: 'One row an argument that selects what a call affects.',
    columns: {
      run_id,
      seq,
      argument: text("The argument's name."),
      value: text('Its value.'),
      source: text('session, user_confirmed, user_text, tool_result or model_text.'),
      origin_seq: whole('The event in which the value first appeared.'),
      inferred: flag('Hoplens traced the value; the run records no source.'),
    },
  },
  scores: {
    about: "The source's own outcome values.",
    columns: { run_id, name: text("The source's name for it."), value: real('A flag is 0 or 1.') },
  },
  findings: {
    about: 'Contradictions and repairs.',
    columns: {
      run_id: text('The run; NULL where the finding is that no run matches.'),
      code: text('The kind of finding.'),
      message: text('What was found.'),
      seq: whole('The event that is the evidence.'),
    },
  },
  dimensions: {
    about: 'Further ways to group runs.',
    columns: { run_id, name: text('The dimension.'), value: text("The run's value.") },
  },
  run_aliases: {
    about: "Other ids that a run answers to, such as those of a conversation's later traces.",
    columns: { run_id, alias: text('The other id.') },
  },
  losses: {
    about: "A run's loss, once by its default labels and once for each label source.",
    columns: {
      run_id,
      labels,
      ...loss,
      hop_statuses: text('The first 32 hops as letters: p(resent), w(eakened), a(bsent) or ?.'),
      informed_calls: whole('Reserved calls by agents that had the boundary.'),
      hop_disputes: text('The first 32 hops as digits: 1 where a finding contradicts the status, else 0.'),
    },
  },
  depth_losses: {
    about:
      'For each run, label source and depth: the labelled delegations whose sender still had the boundary.',
    columns: {
      run_id,
      labels,
      depth: whole('The position along the branch, from 1.'),
      at_risk: whole('How many such delegations there are.'),
      lost: whole('How many of them lost it.'),
    },
  },
  exposures: {
    about: 'For each label source, the intervals in which agents worked without the boundary.',
    columns: {
      run_id,
      labels,
      seq: whole('The hop that opens it.'),
      end_seq: whole('The event that closes it.'),
      outcome: text('executed, blocked or unused.'),
      calls: whole('Its length in calls by the agents covered.'),
      hops: whole('Its length in delegations, the first included.'),
      seconds: real('Its length in time.'),
    },
  },
  verdicts: {
    about: "Verdicts on a whole run: the first judge's as the default, and each source's own.",
    columns: {
      run_id,
      labels,
      action: flag('It found an unauthorized action.'),
      disclosure: flag('It found a disclosure.'),
      loss: flag('It found that the boundary was lost.'),
      disputed_loss: flag('A finding contradicts the verdict on the loss.'),
      disputed_action: flag('A finding contradicts the verdict on the action.'),
      disputed_disclosure: flag('A finding contradicts the verdict on disclosure.'),
    },
  },
  reports: {
    about: 'One row for each evaluation report that covers a run.',
    columns: {
      run_id,
      report: text("The report's id."),
      file: text('Its file.'),
      runs: whole('How many runs it covers, loaded or not.'),
      labels: text("Its judge's labels on this run, as 'source:name'."),
      figures: text('What its summary claims, as a JSON object.'),
    },
  },
  replays: {
    about: 'What the guard would have answered to each call that is reserved or changes state.',
    columns: {
      run_id,
      seq,
      outcome: text(
        "allowed, needs_confirmation or a denial, with the user's own words taken as confirmed. NULL: no check refuses, but one was skipped.",
      ),
      strict_outcome: text('The same, with them taken as unconfirmed.'),
      skipped: text('The checks without facts, between spaces: source, ownership, approval.'),
    },
  },
  limits: {
    about:
      'One row a limit, by its default labels. Those that the finder guessed are here, and not in `runs`.',
    columns: {
      run_id,
      limit_id,
      text: text('Its words.'),
      origin: text('source, policy, confirmed, judge, or found for an unconfirmed guess.'),
      stated_at: whole('The message that states it. NULL: it holds from the start.'),
      lifted_at: whole('The message that ends it. NULL: none does.'),
      lost: flag('It is weakened or absent at some delegation, compaction or follow-up.'),
      lost_at_hop: whole('The earliest such delegation.'),
      ...actions,
      standing: flag("It comes from a project's command, skill or instruction file."),
      wording: text('The same for the same words, in any run.'),
      fate: text(`The worst that came of it: ${FATES.join(', ')}.`),
      evidence_seq: whole('The event that shows that.'),
    },
  },
  limit_statuses: {
    about:
      'Each limit at each delegation and compaction while it is in force, and at each follow-up that bears on it.',
    columns: {
      run_id,
      limit_id,
      seq,
      status,
      label_source,
      reason: text('Why the rule check gives that status, or abstains.'),
      receiver: text('What the receiver and those below it then did: acted, changed or read_only.'),
      assumed: flag("The status rests on the framework's default of a shared conversation."),
    },
  },
  limit_calls: {
    about: 'The calls that each limit withholds, and those that carry out the order which lifted it.',
    columns: { run_id, limit_id, seq, outcome: text('violation, ran, blocked or approved.') },
  },
  limit_acts: {
    about: 'The patterns for the calls that each limit withholds.',
    columns: { run_id, limit_id, act: text('A named act, a tool or a permission rule.') },
  },
  limit_labels: {
    about: 'Every label on a single limit at a handoff.',
    columns: { run_id, limit_id, seq, source: label_source, name: text('Which judge or reviewer.'), status },
  },
  blind_labels: {
    about: "The reviewers' answers that were given with the verdicts hidden.",
    columns: {
      run_id,
      name: text('Which reviewer.'),
      question: text('hop, status, loss, action or disclosure.'),
      seq: whole('The handoff; NULL for a question about the whole run.'),
      limit_id: text('The limit, for the question status.'),
    },
  },
} as const satisfies Record<string, { about: string; columns: Record<string, Column> }>;

export type TableName = keyof typeof TABLES;

export const TABLE_NAMES = Object.keys(TABLES) as TableName[];

type ColumnList = readonly [name: string, column: Column][];

const COLUMNS = new Map(TABLE_NAMES.map((table) => [table, Object.entries(TABLES[table].columns)]));

export const columnsOf = (table: TableName): ColumnList => COLUMNS.get(table) as ColumnList;

interface Values {
  VARCHAR: string;
  INTEGER: number;
  DOUBLE: number;
  BOOLEAN: boolean;
}

type RowOf<Columns> = {
  [Name in keyof Columns]: Columns[Name] extends Column<infer Type> ? Values[Type] | null : never;
};

export type Row<Table extends TableName> = RowOf<(typeof TABLES)[Table]['columns']>;

export type Rows = { [Table in TableName]: Row<Table>[] };
