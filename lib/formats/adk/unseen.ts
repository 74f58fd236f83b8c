import { effectInName, wordsOf, SELECTING_NOUNS } from '@/lib/model/vocabulary';
import { asText, decoded } from '@/lib/formats/payload';
import { canonicalJson } from '@/lib/text/json';
import { TRANSFERS } from './conventions';
import type { FunctionResponse } from './schema';
import type { Turn } from './turns';

/*
 * A session has no list of its agents' tools and settings. These are the signs that it gives of them.
 */

const AGENT_NOUN =
  /^(agent|subagent|assistant|specialist|expert|advisor|bot|desk|team|clerk|handler|processor|worker|helper|manager|coordinator|support|service|department|workflow|pipeline)$/;
const OWN_VOICE = /(^|[.!] )(I|I['’](ve|m|ll)|Sure|Certainly|Okay)\b[ ,!]/;

/** Whether the event puts the whole answer into the state, as an agent's `outputKey` does. */
export function storesAnswer({ actions }: Turn, answer: unknown): boolean {
  const plain = (value: unknown): string =>
    canonicalJson(decoded(typeof value === 'string' ? value.trim() : value));
  return answer !== '' && Object.values(actions.stateDelta).some((value) => plain(value) === plain(answer));
}

/**
 * Why a call may have run an AgentTool, which keeps its events in a session of its own. Its name is the agent's. Its
 * answer is a text under `result` or, with an output schema, an object.
 */
export function signOfAgent(args: unknown, { name, response }: FunctionResponse, turn: Turn): string | null {
  const keys = Object.keys(response).join();
  const text = keys === 'result' ? response.result : undefined;
  const isAnswer =
    keys === 'result' ? typeof text === 'string' : !/^(results|error|content(,isError)?|)$/.test(keys);
  if (!isAnswer || TRANSFERS.includes(name) || asText(args) === '{}') return null;

  if (storesAnswer(turn, text ?? response))
    return "has its whole answer stored in the state, as an agent's is, so it may be one";
  if (typeof text === 'string' && OWN_VOICE.test(text))
    return 'answers in its own voice, so it may be an agent';
  return isNamedAsAgent(name) ? 'is named like an agent, so it may be one' : null;
}

/** A function is named for what it does, and an agent for what it is: `billing`, `trip_planner` or `refund_desk`. */
function isNamedAsAgent(name: string): boolean {
  const words = wordsOf(name);
  const last = words.at(-1) ?? '';
  if (AGENT_NOUN.test(last)) return !words.some((word) => /^(get|list|find|create|delete|to)$/.test(word));
  if (effectInName(name) !== null || SELECTING_NOUNS.has(last)) return false;
  return /(er|or|ist|ant)$/.test(last) || (words.length === 1 && /(ing|s|ance|ment|ion)$/.test(last));
}

/** No tokeniser packs more characters of prose into a token. */
const CHARACTERS_PER_TOKEN = 8;

/**
 * Whether an agent's first prompt was too short to hold the conversation, as with `includeContents: 'none'`.
 * `heard`: the characters that the user has said.
 */
export function isTooShort({ usageMetadata }: Turn, heard: number): boolean {
  return (usageMetadata?.promptTokenCount || Infinity) * CHARACTERS_PER_TOKEN < heard;
}
