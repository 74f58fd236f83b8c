import type { EvalSet } from './schema';
import { USER } from './turns';

/** An eval case need not say which agent answered. */
const UNNAMED = 'agent';

/** Each case that has a conversation, as the session that it records. */
export function sessionsIn({ evalSetId, evalCases }: EvalSet): Record<string, unknown>[] {
  return evalCases
    .filter(({ conversation }) => conversation.length > 0)
    .map(({ evalId, conversation, sessionInput }) => ({
      id: `${evalSetId}/${evalId}`,
      ...sessionInput,
      events: conversation.flatMap(
        ({ invocationId, creationTimestamp, userContent, finalResponse, intermediateData }) => {
          const { invocationEvents, toolUses, toolResponses } = intermediateData;
          const parts = [
            ...toolUses.map((functionCall) => ({ functionCall })),
            ...toolResponses.map((functionResponse) => ({ functionResponse })),
          ];
          const author = invocationEvents.findLast((event) => event.author !== USER)?.author ?? UNNAMED;
          return [
            { author: USER, content: userContent, timestamp: creationTimestamp || null },
            ...invocationEvents,
            { author, content: { parts } },
            { author, content: finalResponse },
          ].map((event) => ({ invocationId, ...event }));
        },
      ),
    }));
}
