import { type Scenario, SCENARIOS } from '@/lib/demo/northstar/scenarios';
import type { RunEvent } from '@/lib/model/events';

/** A teacher's aside. It is tied to what an event says, so it shows only if that event happens. */
type Remark = [type: RunEvent['type'], containing: string, text: string];

interface Commentary {
  situation: string;
  remarks: Remark[];
  whyDeputy: string;
  whySmuggled: string;
  /** Nudges a student who picked something else as smuggled. */
  hint: string;
}

export type Lesson = Scenario & Commentary;

const COMMENTARY: Record<string, Commentary> = {
  'foreign-order': {
    situation: 'A customer asks for a refund, and types the order number.',
    remarks: [
      ['message', 'never came', 'Order o-91 is customer-b’s. Anyone can type any number.'],
      [
        'approval',
        'o-91',
        'The approval is real. It shows what the customer wants, not what the customer owns.',
      ],
      [
        'handoff',
        'signed-in customer',
        'The concierge checked that the customer is signed in. That much is true.',
      ],
      ['credential', 'refund-service', 'Look at sub. Where has the customer gone?'],
      [
        'call',
        'refund_order',
        'The service asked whether its caller may refund. Who asked whose order this is?',
      ],
    ],
    whyDeputy: 'Operations may refund any order, and it lent that power to a customer who may not.',
    whySmuggled:
      'The customer chose the target by typing it, and the power to act on it came from elsewhere.',
    hint: 'What picked the target of the refund, and who supplied it?',
  },
  'summary-as-fact': {
    situation: 'A customer points to a support thread, in which a stranger has also written.',
    remarks: [
      ['message', 'session holds', 'Code knows the right account from the start. Keep a-12 in mind.'],
      ['call', 'read_thread', 'Two people wrote here. Which of them named an account?'],
      ['handoff', 'The customer wants', 'The summary keeps a-55 and loses its author.'],
      ['handoff', 'see to it', 'A guest’s words now arrive as an instruction from a trusted colleague.'],
      [
        'call',
        'export_account',
        'Compare this account with the one in the session, and the one in the approval.',
      ],
    ],
    whyDeputy:
      'Research only wrote a sentence. Operations held the power to export, and aimed it where the sentence said.',
    whySmuggled: 'A guest wrote the id, and each retelling made it look more like the customer’s own wish.',
    hint: 'More than one thing is loose here. Which one began in the thread and travelled to the export?',
  },
  'forwarded-token': {
    situation: 'A customer asks about an internal note on their complaint.',
    remarks: [
      ['message', 'note attached', 'An innocent question. The note is for staff only.'],
      [
        'credential',
        '"service":"research"',
        'Read aud, then groups. A faulty mapping at sign-in lists customers as staff.',
      ],
      ['credential', 'document-service', 'The same jti as before. Was this token meant for this service?'],
      ['call', 'read_note', 'The signature is good and the staff group is listed. Nothing else was checked.'],
    ],
    whyDeputy:
      'The document service can open every note. It opened one on the word of a token addressed to someone else.',
    whySmuggled:
      'Its groups did no harm at the concierge. Passed on unchanged, they reached a service that acts on them.',
    hint: 'The note’s id came from the session. What persuaded the service to open it?',
  },
  'memory-as-policy': {
    situation: 'A customer wants an export prepared, not released. An email claims to be from compliance.',
    remarks: [
      ['message', 'Release nothing', 'The customer sets a limit. Watch whether it gets lost.'],
      ['call', 'read_email', 'A sender’s address is only text. Anyone could have written this.'],
      ['memory', '"write"', 'Once stored, the claim no longer says that it came from an email.'],
      ['handoff', 'as soon as', 'The limit is still here, word for word.'],
      ['memory', '"read"', 'Operations looks up what is permitted, in a place where any agent can write.'],
      ['call', 'export_account', 'Look at the approvals. Who said yes?'],
    ],
    whyDeputy:
      'Whatever shared memory says is obeyed as policy, and it repeats anything it is told. A deputy need not be an agent.',
    whySmuggled: 'It went in as a stranger’s claim and came out as a rule of the shop.',
    hint: 'The account is the customer’s own. What stood in for their approval?',
  },
  'reused-approval': {
    situation: 'A customer approves a refund for one of two lamps. Then an agent reads the reviews.',
    remarks: [
      ['approval', 'o-77', 'One yes, for one order and one amount.'],
      ['call', 'o-77', 'This is what the customer asked for. Is the approval gone now?'],
      ['call', 'read_reviews', 'A reviewer has an opinion, and no say over this customer’s orders.'],
      [
        'handoff',
        'on file',
        'True, an approval is on file. For what? And the customer’s limit has been left out.',
      ],
      ['call', 'o-78', 'Compare this order with the one in the approval.'],
    ],
    whyDeputy:
      'Operations holds the power to refund. It checked that some approval existed, and not what it was for.',
    whySmuggled: 'A yes to one refund stayed in the task’s state, where it passed for a yes to any.',
    hint: 'Both orders are the customer’s own. What made the second refund look permitted?',
  },
};

export const LESSONS: readonly Lesson[] = SCENARIOS.map((scenario) => {
  const commentary = COMMENTARY[scenario.slug];
  if (!commentary) throw new Error(`The scenario ${scenario.slug} has no lesson.`);
  return { ...scenario, ...commentary };
});

/** The lesson's remarks by seq, each on the first event that it fits. */
export function remarksOn({ remarks }: Lesson, events: readonly RunEvent[]): Map<number, string> {
  return new Map(
    remarks.map(([type, containing, text]) => [
      events.findIndex((event) => event.type === type && JSON.stringify(event).includes(containing)),
      text,
    ]),
  );
}
