import { forkFindings, isOlder, linkPart } from '@/lib/formats/forks';
import type { Importer, Part } from '@/lib/formats/importer';
import { knownTexts } from '@/lib/formats/payload';
import { familyKey, runId } from '@/lib/model/id';
import { createRun, type Run } from '@/lib/model/run';
import { canonicalJson } from '@/lib/text/json';
import { countOf } from '@/lib/text/numbers';
import { compareText, groupBy } from '@/lib/text/order';
import { clip } from '@/lib/text/visible';
import { joinThreads, requestIn } from './join';
import type { Thread, ThreadStep } from './thread';

/** A coding agent's file: one session, which may be a child of another. This is the data of a part. */
export interface Session<Source> {
  id: string;
  parent: string | null;
  /** Of several copies, the longest is read. */
  length: number;
  source: Source;
}

export interface DescribedThread extends Thread {
  /** When the session was made, in milliseconds. */
  created: number;
  forkedFrom?: string | null;
  title?: string | null;
  cwd: string | null;
  version: string | null;
  branch?: string | null;
  models: string[];
  findings?: Run['findings'];
  missing?: string[];
}

const CHILDREN = 'children';

/** A child is filed with its parent. If it has children too, they are filed with it, and so need a link. */
export function sessionParts(format: string, file: string, data: Session<unknown>, spawns: boolean): Part[] {
  const { id, parent } = data;
  const kind = parent ? 'sub-agent' : 'transcript';
  const part = { format, kind, family: familyKey(format, parent ?? id), file, data };
  return parent && spawns ? [part, linkPart(format, CHILDREN, file, parent, id)] : [part];
}

interface Copy<Source> {
  file: string;
  session: Session<Source>;
}

type Loaded = DescribedThread & { file: string };

/**
 * What an importer needs to make a run of each lead session, with the sessions below it. `filesOf` gives all that are
 * loaded of that session or a related one, longest first.
 */
export function joinsSessions<Source>(
  format: string,
  threadOf: (session: Session<Source>, filesOf: (id: string) => Session<Source>[]) => DescribedThread,
): Pick<Importer, 'format' | 'makesRuns' | 'joiner'> {
  const byId = (parts: readonly Part[]): Map<string, [Copy<Source>, ...Copy<Source>[]]> =>
    groupBy(
      parts
        .map(({ file, data }) => ({ file, session: data as Session<Source> }))
        .sort((a, b) => b.session.length - a.session.length || compareText(a.file, b.file)),
      ({ session }) => session.id,
    );

  function threadsIn(parts: readonly Part[], others: readonly Part[]): Loaded[] {
    const all = byId([...parts, ...others]);
    const filesOf = (id: string): Session<Source>[] => all.get(id)?.map(({ session }) => session) ?? [];
    return [...byId(parts).values()].map(([{ file, session }]) => ({ ...threadOf(session, filesOf), file }));
  }

  return {
    format,
    makesRuns: (kind) => kind === 'transcript' || kind === 'sub-agent',
    joiner(shared) {
      const lent = new Set(shared.flatMap(({ kind, link }) => (kind === CHILDREN && link?.to) || []));
      return (family, linked) => {
        const [own, borrowed] = [threadsIn(family, linked), threadsIn(linked, family)];
        const leads = own.filter(({ parent }) => !parent);
        const children = [...own, ...borrowed].filter(({ parent }) => parent);
        const orphans = lent.has(family[0]?.family ?? '')
          ? []
          : own.filter(({ parent }) => parent && !leads.some(({ id }) => id === parent));
        return {
          runs: leads.map((lead) =>
            runOf(
              format,
              lead,
              children,
              borrowed.filter(({ parent }) => !parent),
            ),
          ),
          unmatched: orphans.map(({ file, parent }) => ({
            code: 'agent_without_lead',
            message: `${file} is a sub-agent's session. Add the file of the session that started it, ${parent}.`,
            seq: null,
          })),
        };
      };
    },
  };
}

const isWork = ({ type }: ThreadStep): boolean => type === 'call' || type === 'spawn' || type === 'send';

/** What each step has in common with its copy in a fork, which gives messages new ids or new times. */
function keysOf(steps: readonly ThreadStep[]): string[] {
  const counts = new Map<string, number>();
  return steps.map((step) => {
    const content = step.type === 'call' ? step.args : 'text' in step && step.text;
    const key = canonicalJson([step.type, isWork(step) && step.id, content ?? null]);
    counts.set(key, (counts.get(key) ?? 0) + 1);
    return `${counts.get(key)} ${key}`;
  });
}

/** A fork keeps what was said before it, since limits stated there still hold. What was done counts once. */
function withoutShared(lead: Loaded, older: readonly Loaded[]): { steps: ThreadStep[]; shownIn: string[] } {
  const holders = new Map<string | undefined, string>();
  for (const { id, steps } of older.toSorted((a, b) => (isOlder(a, b) ? 1 : -1)))
    for (const key of keysOf(steps)) holders.set(key, id);
  const keys = holders.size > 0 ? keysOf(lead.steps) : [];
  const shownIn = new Set<string>();
  const steps = lead.steps.flatMap((step, at) => {
    // A copy that names no origin does not mark what it took over either.
    const holder = (step.mayBeInherited ?? !lead.forkedFrom) && holders.get(keys[at]);
    if (!holder) return step;
    if (!isWork(step)) return { ...step, tokens: undefined };
    shownIn.add(holder);
    return [];
  });
  return { steps, shownIn: [...shownIn] };
}

/** The threads below a lead. Related sessions lend theirs too, and may have given them the same addresses. */
function descendantsOf(
  { id, steps }: Thread,
  children: readonly Loaded[],
  relatives: readonly Loaded[],
): Loaded[] {
  const inherited = new Set(
    steps.flatMap((step) => (step.type === 'spawn' && step.mayBeInherited ? step.addresses : [])),
  );
  const byParent = groupBy(children, ({ parent }) => parent);
  const isInherited = (child: Loaded): boolean =>
    (inherited.has(child.id) || inherited.has(child.address ?? '')) &&
    !relatives.some((other) => other.id === child.parent);
  const found = new Set(children.filter((child) => child.parent === id || isInherited(child)));
  for (const parent of found) for (const child of byParent.get(parent.id) ?? []) found.add(child);
  return [...found];
}

function runOf(format: string, lead: Loaded, all: readonly Loaded[], relatives: readonly Loaded[]): Run {
  const { id, cwd, version, branch } = lead;
  const { steps, shownIn } = withoutShared(
    lead,
    relatives.filter((other) => isOlder(other, lead)),
  );
  const children = descendantsOf({ ...lead, steps }, all, relatives);
  const { events, unrecorded, late } = joinThreads({ ...lead, steps }, children);
  const request = requestIn(events);
  const withoutFile = steps.filter(
    (step) =>
      step.type === 'spawn' &&
      !children.some((child) => step.addresses.some((name) => name === child.id || name === child.address)),
  );
  const keepsSome = steps.some((step) => step.mayBeInherited && isWork(step));
  return createRun({
    id: runId(familyKey(format, id), id),
    format,
    source_file: lead.file,
    task: lead.title ?? (request ? clip(request.replace(/\s+/g, ' ')) : null),
    model: [...new Set(lead.models)].sort().join(', ') || null,
    dimensions: knownTexts({ project: cwd?.split(/[\\/]/).findLast(Boolean), version, branch }),
    request,
    state: cwd ? { cwd } : {},
    events,
    unrecorded_agents: unrecorded,
    findings: [...(lead.findings ?? []), ...forkFindings(lead.forkedFrom, shownIn, keepsSome)],
    missing: [
      ...(lead.missing ?? []),
      ...(withoutFile.length > 0
        ? [`The session files of ${countOf(withoutFile.length, 'sub-agent')} would add the calls made there.`]
        : []),
      ...late.map(
        (child) =>
          `The sub-agent ${child.name} (${child.id}) began after the record of its parent ends, and is left out. A later copy of the parent's file would add it.`,
      ),
    ],
  });
}
