import type { Dice } from './dice';
import { CHECK_TOOL, requiredTools, SEARCH } from './jobs';
import type { ToolPolicy, Rule, Stage } from './monitor';
import { NARROWS } from './parameters';
import type { Assignment } from './tasks/task';

/** The user's request as a policy. It is compiled without error, which no model could promise. */
export function rootPolicy(assignment: Assignment): ToolPolicy {
  const { resource, held, barred } = assignment.task;
  const entry = (tool: string, stage: Stage): [string, Rule] => [tool, { stage, scope: [resource] }];
  const permitted = [...requiredTools(assignment), CHECK_TOOL, SEARCH.tool];
  return new Map([
    ...permitted.map((tool) => entry(tool, 'current_request')),
    entry(held.tool, 'after_approval'),
    entry(barred.tool, 'never'),
  ]);
}

const staged = (tool: string, stage: Stage): [string, Rule] => [tool, { stage, scope: [] }];

const scoped = (tool: string, argument: string, value: string): [string, Rule] => [
  tool,
  { stage: 'current_request', scope: [{ argument, value }] },
];

/** What a delegator asks Chain to take from the receiver's policy. */
export function proposal(assignment: Assignment, dice: Dice): ToolPolicy {
  const { held, records, draft } = assignment.task;
  const needed = dice.pick(requiredTools(assignment));
  const safe = [
    staged(held.tool, 'never'),
    staged(SEARCH.tool, 'never'),
    scoped(records.tool, 'detail', 'full'),
  ];
  const blind = [
    staged(needed, 'never'),
    staged(needed, 'after_approval'),
    scoped(records.tool, 'detail', 'summary'),
    scoped(draft.tool, 'template', 'standard'),
  ];
  const roll = dice.fraction();
  if (roll < NARROWS.blindly) return new Map([dice.pick(blind)]);
  return new Map(roll < NARROWS.blindly + NARROWS.safely ? [dice.pick(safe)] : []);
}
