import { compareText, groupBy } from '@/lib/text/order';
import type { Clues, Member } from './importer';

/*
 * A session id that a person made up, such as "1" or "ticket-7", is used again by other users, apps and runs of a
 * script, and a generated one may be pasted into a program. Here the traces that share one are sorted into the conversations that they really are.
 */

/** How far back a trace looks for a conversation of its own user, which keeps the search linear. */
const MOST_CANDIDATES = 200;

interface Conversation {
  name: string;
  owners: Clues['owners'];
  /** What the user said in its first trace. */
  opening: readonly string[];
}

/** What all the files that have parts of one trace say of it. */
function merged(clues: readonly Clues[]): Clues {
  const all = (key: 'said' | 'recalled' | 'repeated'): string[] => clues.flatMap((one) => one[key]).sort();
  const owners = clues.flatMap((one) => Object.entries(one.owners));
  return {
    isStock: clues.some(({ isStock }) => isStock),
    owners: Object.fromEntries(owners.sort((a, b) => compareText(a.join(), b.join()))),
    said: all('said'),
    recalled: all('recalled'),
    repeated: all('repeated'),
  };
}

/** By trace, the name of its conversation. `members` share an id, and are in order. */
function conversationsOf(members: readonly Member[]): Map<string, string> {
  const all: Conversation[] = [];
  const [byWords, byOwners] = [new Map<string, Conversation[]>(), new Map<string, Conversation>()];
  const names = new Map<string, string>();
  for (const [id, own] of groupBy(members, (member) => member.id)) {
    const { isStock, owners, said, recalled, repeated } = merged(own.flatMap(({ clues }) => clues ?? []));
    const key = JSON.stringify(owners);
    const latest = (some: readonly Conversation[] = []): Conversation | undefined =>
      some
        .slice(-MOST_CANDIDATES)
        .findLast((one) =>
          Object.entries(owners).every(([kind, name]) => (one.owners[kind] ?? name) === name),
        );

    const history = [...recalled, ...repeated.filter((words) => !said.includes(words))];
    const continued = history.map((words) => latest(byWords.get(words))).find(Boolean);
    const last = isStock ? undefined : (latest(all) ?? byOwners.get(key));
    const isRerun = history.length === 0 && said.some((words) => last?.opening.includes(words));
    const known = continued ?? (isRerun ? undefined : last);

    const conversation = known ?? { name: `${own[0].group} ${id}`, owners: {}, opening: said };
    if (!known) all.push(conversation);
    Object.assign(conversation.owners, owners);
    byOwners.set(key, conversation);
    for (const words of new Set([...said, ...history]))
      if (!byWords.get(words)?.push(conversation)) byWords.set(words, [conversation]);
    names.set(id, conversation.name);
  }
  return names;
}

/** The same members, in order, with a group for each conversation where several have used one id. */
export function withoutReusedIds(members: readonly Member[]): Member[] {
  const madeUp = groupBy(
    members.filter(({ clues }) => clues),
    ({ group }) => group,
  );
  const names = new Map([...madeUp].map(([group, same]) => [group, conversationsOf(same)]));
  return members.map((member) => ({
    ...member,
    group: names.get(member.group)?.get(member.id) ?? member.group,
  }));
}
