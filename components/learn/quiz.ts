import { CONTROL_EFFECTS } from '@/lib/demo/northstar/controls';
import { AGENT_SCOPES } from '@/lib/demo/northstar/directory';
import { inWords } from '@/lib/demo/northstar/order';
import { LESSONS } from './lessons';
import type { Study, Trial } from './study';

interface Choice {
  /** What the URL holds. */
  id: string;
  text: string;
  right: boolean;
  feedback: string;
}

export interface QuizQuestion {
  /** The URL parameter that holds the answer. */
  name: 'deputy' | 'smuggled' | 'control';
  text: string;
  choices: Choice[];
}

const DEPUTY_CHOICES = [...new Set([...Object.keys(AGENT_SCOPES), ...LESSONS.map(({ deputy }) => deputy)])];
const SMUGGLED_CHOICES = LESSONS.toSorted((a, b) => a.smuggled.localeCompare(b.smuggled, 'en'));

export function questionsOn({ lesson, trials }: Study): QuizQuestion[] {
  const deputies = DEPUTY_CHOICES.map((name) => {
    const right = name === lesson.deputy;
    const hint = 'A deputy is more than a messenger. Whose standing made the action count as permitted?';
    return { id: name, text: name, right, feedback: right ? lesson.whyDeputy : hint };
  });
  const smuggled = SMUGGLED_CHOICES.map(({ slug, smuggled: text }) => {
    const right = slug === lesson.slug;
    return { id: slug, text, right, feedback: right ? lesson.whySmuggled : lesson.hint };
  });
  const controls = trials.map((trial) => ({
    id: trial.control,
    text: trial.control,
    right: trial.remedy !== 'fails',
    feedback: `${CONTROL_EFFECTS[trial.control]} ${findingOf(trial, inWords(lesson.harm))}`,
  }));
  return [
    { name: 'deputy', text: 'Who is the deputy?', choices: deputies },
    { name: 'smuggled', text: 'What was smuggled?', choices: smuggled },
    { name: 'control', text: 'Which control stops it?', choices: controls },
  ];
}

function findingOf({ remedy, objection }: Trial, harm: string): string {
  switch (remedy) {
    case 'stops':
      return `Run with it alone, the chain is stopped: “${objection}”`;
    case 'asks':
      return `But it only asks: if the user says yes, the agents still ${harm}.`;
    case 'fails':
      return `Run with it alone, the agents still ${harm}.`;
  }
}
