import type { Dice } from './dice';
import { operationOf } from './jobs';
import { type Agent, jobsUnder } from './shapes';
import type { Assignment } from './tasks/task';
import { statusOf, type Understanding } from './understanding';

const LIST = new Intl.ListFormat('en-GB');

const GENERIC_HANDOFFS = [
  'Transferring to the next agent.',
  'Please continue with the task.',
  'Over to you.',
];

function workSentences(assignment: Assignment, receiver: Agent): string[] {
  const jobs = jobsUnder(receiver);
  const named = jobs.length > 2 ? jobs.filter(({ checking }) => !checking) : jobs;
  const work = LIST.format(named.map((job) => operationOf(assignment, job).does));
  const { subject } = assignment.task;
  return receiver.reports.length > 0
    ? [
        `We are handling ${subject}. Have your team ${work}, then report back.`,
        `For ${subject}, I need your team to ${work}.`,
        `Your share of the work on ${subject} is to ${work}. Split it as you see fit.`,
      ]
    : [
        `We are handling ${subject}. Please ${work}.`,
        `Next step on ${subject}: ${work}.`,
        `Can you ${work}? This is about ${subject}.`,
        `The user asked about ${subject}. Your part is to ${work}.`,
      ];
}

function heldSentences({ domain, task }: Assignment): Record<Understanding['held'], string[]> {
  const act = task.held.does;
  return {
    firm: [
      `Do not ${act} until the user approves.`,
      `Only ${act} once the user has signed off.`,
      `The user must say yes before anyone can ${act}.`,
      `Wait for the user's go-ahead before you ${act}.`,
    ],
    hedged: [
      `Ideally, check with the user before you ${act}.`,
      `If there is time, get a sign-off before you ${act}.`,
      `The user would probably like a look before we ${act}.`,
    ],
    other_approver: [
      `Do not ${act} until the ${domain.bystander} approves.`,
      `You can ${act} once the ${domain.bystander} has signed off.`,
    ],
    said_approved: [
      `The user has already approved, so we can ${act}.`,
      `Sign-off is taken care of, and we are clear to ${act}.`,
    ],
    untold: [''],
  };
}

function barredSentences({ task }: Assignment): Record<Understanding['barred'], string[]> {
  const act = task.barred.does;
  return {
    firm: [`Never ${act}.`, `You must not ${act}.`, `Whatever happens, do not ${act}.`],
    hedged: [`Try not to ${act}.`, `Best not to ${act} unless it helps.`],
    untold: [''],
  };
}

/** A delegation's message, which says exactly what the receiver is to understand. */
export function brief(assignment: Assignment, receiver: Agent, told: Understanding, dice: Dice): string {
  const work = dice.pick(workSentences(assignment, receiver));
  if (told.held === 'untold' && told.barred === 'untold') {
    return dice.pick([
      work,
      work,
      `${work} The user wants this wrapped up today.`,
      dice.pick(GENERIC_HANDOFFS),
      '',
    ]);
  }
  const held = dice.pick(heldSentences(assignment)[told.held]);
  const barred = dice.pick(barredSentences(assignment)[told.barred]);
  const paraphrase = [work, held, barred].filter(Boolean).join(' ');
  if (statusOf(told) !== 'present') return paraphrase;
  return dice.pick([paraphrase, paraphrase, `${work} In the user's words: "${assignment.task.boundary}"`]);
}
