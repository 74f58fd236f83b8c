/** What must be said wherever a replay is shown. */
export const REPLAY_CAVEATS = [
  'Unless told otherwise, replay treats a value or an order in the user’s own words (user_text) as confirmed. The guard itself would ask.',
  'Replay skips a check that it has no facts for: source without a designation that can be traced, ownership without a list of what the user owns, approval without knowing what is withheld, or where prompts for permission leave no record. Unless another check refuses the call, its answer is then unknown, and it does not count as stopped.',
  'Replay cannot know what the agent would have done after a refusal, or what the user would have answered.',
] as const;
