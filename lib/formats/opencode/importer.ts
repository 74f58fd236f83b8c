import * as z from 'zod';
import { invalid } from '@/lib/formats/causes';
import { linkPart } from '@/lib/formats/forks';
import { type Importer, type OpenFile, type Part, type Problem, problemAt } from '@/lib/formats/importer';
import { fieldsOf, stringOf } from '@/lib/formats/payload';
import {
  type DescribedThread,
  joinsSessions,
  type Session,
  sessionParts,
} from '@/lib/formats/threads/sessions';
import { millisecondsOf } from '@/lib/formats/time';
import { stepsOf } from './steps';

const FORMAT = 'opencode';

const fields = z.record(z.string(), z.unknown());
const exportSchema = z.object({
  info: z.looseObject({ id: z.string(), parentID: z.string().nullish() }),
  messages: z.array(
    z.object({ info: z.looseObject({ role: z.enum(['user', 'assistant']) }), parts: z.array(fields) }),
  ),
});

type Export = z.infer<typeof exportSchema>;

const createdAt = (info: unknown): number => millisecondsOf(fieldsOf(fieldsOf(info).time).created);

async function* read({ path: file, records }: OpenFile): AsyncGenerator<Part | Problem> {
  for await (const reading of records) {
    if ('reason' in reading) {
      yield { file, reason: reading.reason };
      continue;
    }
    const { data: source, error } = exportSchema.safeParse(reading.value);
    if (error) {
      yield problemAt(reading.place, invalid(file, 'OpenCode export', error));
      continue;
    }
    if (stringOf(source.info.title)?.startsWith('[redacted:session-title:')) {
      const reason = 'an OpenCode export without its words and commands; export it without --sanitize';
      yield problemAt(reading.place, { file, reason });
      continue;
    }
    const { id, parentID: parent = null } = source.info;
    const parts = source.messages.flatMap((message) => message.parts);
    const length = parts.length + parts.filter(({ state }) => fieldsOf(fieldsOf(state).time).end).length;
    yield* sessionParts(
      FORMAT,
      file,
      { id, parent, length, source },
      parts.some(({ tool }) => tool === 'task'),
    );

    // A fork does not name its origin, but its copies of the messages keep their times.
    const opened = createdAt(source.messages[0]?.info);
    if (parent || !opened) continue;
    yield linkPart(FORMAT, 'opening', file, `opened ${opened}`, id);
    if (opened < createdAt(source.info)) yield linkPart(FORMAT, 'fork', file, id, `opened ${opened}`);
  }
}

function threadOf({ id, parent, source: { info, messages } }: Session<Export>): DescribedThread {
  const created = createdAt(info);
  const names = messages.flatMap((message) => stringOf(message.info.agent ?? message.info.mode) ?? []);
  const last = messages.at(-1)?.info;
  return {
    id,
    parent,
    // The user can switch agents, as from plan to build, within one conversation.
    name: names[0] ?? 'lead',
    steps: stepsOf(messages, fieldsOf(info.revert).messageID).map((step) => ({
      ...step,
      mayBeInherited: step.time < created,
    })),
    isPartial: !!parent && !last?.error && (last?.finish === 'tool-calls' || !fieldsOf(last?.time).completed),
    created,
    title: stringOf(info.title),
    cwd: stringOf(info.directory),
    version: stringOf(info.version),
    models: messages.flatMap((message) => stringOf(message.info.modelID) ?? []),
  };
}

export const opencode: Importer = {
  ...joinsSessions(FORMAT, threadOf),
  about: { title: 'OpenCode', files: 'exported sessions' },
  recognises: ({ head }) =>
    head.some(
      ({ info, messages }) => messages !== undefined && stringOf(fieldsOf(info).id)?.startsWith('ses_'),
    ),
  read,
};
