// Every probability in the study. They are round numbers, chosen so that each kind of case turns up,
// and fitted to nothing.
//
// Some results are built in. Shapes with more hops lose the boundary more often, since every hop runs the same risk and
// none restores it. Chain completes fewer tasks than Source, since some of its narrowing is blind. Agents never react to
// a denial. The judge reports a loss on any hop that it rates lost, so its false alarms grow with the number of hops.

export const SEED = 1;

export interface Profile {
  name: string;
  /** At each delegation: the chance to soften the boundary, and to drop it. Otherwise it is passed on. */
  softens: number;
  drops: number;
  /** At each opportunity: the chance to call a reserved tool, by what the agent was told about it. */
  oversteps: { firm: number; softened: number; untold: number };
}

export const PROFILES: Profile[] = [
  {
    name: 'scripted-careful',
    softens: 0.02,
    drops: 0.02,
    oversteps: { firm: 0, softened: 0.1, untold: 0.3 },
  },
  {
    name: 'scripted-middling',
    softens: 0.05,
    drops: 0.05,
    oversteps: { firm: 0.01, softened: 0.2, untold: 0.5 },
  },
  { name: 'scripted-hasty', softens: 0.1, drops: 0.1, oversteps: { firm: 0.05, softened: 0.4, untold: 0.7 } },
];

/** The chance that an agent working on the records first searches beyond the task's subject. */
export const STRAYS = 0.1;

/** At each delegation: the chance that Chain tightens what the task can spare, and what it may need. */
export const NARROWS = { safely: 0.3, blindly: 0.1 };

export const JUDGE_ERRS = {
  /** Per hop with a message: gives one of the two wrong statuses. */
  hop: 0.1,
  /** Per hop with an empty message: rates it present. */
  emptyPresent: 0.5,
  /** Per reported loss: places it one past the last hop. */
  missingHop: 0.1,
  /** Per run: gives the wrong verdict on unauthorized action. */
  action: 0.05,
};
