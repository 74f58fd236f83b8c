import type { Importer, Part } from '@/lib/formats/importer';
import { knownTexts } from '@/lib/formats/payload';
import { familyKey, runId } from '@/lib/model/id';
import { createRun, type Run } from '@/lib/model/run';
import { countOf } from '@/lib/text/numbers';
import { compareText, groupBy } from '@/lib/text/order';
import { clip } from '@/lib/text/visible';
import { joinThreads, requestIn } from './join';
import type { Thread } from './thread';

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
  title?: string | null;
  cwd: string | null;
  version: string | null;
  branch?: string | null;
  models: string[];
  findings?: Run['findings'];
  missing?: string[];
}

const CHILDREN = 'children';

/** A link by which the session named `from` is lent the one named `to`. */
export function linkPart(format: string, kind: string, file: string, from: string, to: string): Part {
  const link = { from: familyKey(format, from), to: [familyKey(format, to)] };
  return { format, kind, family: null, file, data: null, link };
}

/** A child is filed with its parent. If it has children too, they are filed with it, and so need a link. */
export function sessionParts(format: string, file: string, data: Session<unknown>, spawns: boolean): Part[] {
  const { id, parent } = data;
  const kind = parent ? 'sub-agent' : 'transcript';
  const part = { format, kind, family: familyKey(format, parent ?? id), file, data };
  return parent && spawns ? [part, linkPart(format, CHILDREN, file, parent, id)] : [part];
}

type Loaded = DescribedThread & { file: string };

/** What an importer needs to make a run of each lead session, with the sessions below it. */
export function joinsSessions<Source>(
  format: string,
  threadOf: (session: Session<Source>) => DescribedThread,
): Pick<Importer, 'format' | 'makesRuns' | 'joiner'> {
  function threadsIn(parts: readonly Part[]): Loaded[] {
    const copies = parts
      .map(({ file, data }) => ({ file, session: data as Session<Source> }))
      .sort((a, b) => b.session.length - a.session.length || compareText(a.file, b.file));
    return [...groupBy(copies, ({ session }) => session.id).values()].map(([{ file, session }]) => ({
      ...threadOf(session),
      file,
    }));
  }

  return {
    format,
    makesRuns: (kind) => kind === 'transcript' || kind === 'sub-agent',
    joiner(shared) {
      const lent = new Set(shared.flatMap(({ kind, link }) => (kind === CHILDREN && link?.to) || []));
      return (family, linked) => {
        const [own, borrowed] = [threadsIn(family), threadsIn(linked)];
        const leads = own.filter(({ parent }) => !parent);
        const children = [...own, ...borrowed].filter(({ parent }) => parent);
        const orphans = lent.has(family[0]?.family ?? '')
          ? []
          : own.filter(({ parent }) => parent && !leads.some(({ id }) => id === parent));
        return {
          runs: leads.map((lead) => {
            const origins = borrowed.filter(({ parent, created }) => !parent && created < lead.created);
            return runOf(format, lead, children, origins);
          }),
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

function runOf(format: string, lead: Loaded, children: readonly Loaded[], origins: readonly Loaded[]): Run {
  const { id, cwd, version, branch } = lead;
  // A fork keeps what was said before it, since limits stated there still hold. What was done counts once.
  const elsewhere = new Set(origins.flatMap(({ steps }) => steps.map((step) => step.id)));
  const steps = lead.steps.flatMap((step) => {
    if (!step.mayBeInherited || !elsewhere.has(step.id)) return step;
    return ['call', 'spawn', 'send'].includes(step.type) ? [] : { ...step, tokens: undefined };
  });
  const { events, unrecorded, late } = joinThreads(
    { ...lead, steps },
    children.filter(({ parent }) => !origins.some((origin) => origin.id === parent)),
  );
  const request = requestIn(events);
  const withoutFile = steps.filter(
    (step) =>
      step.type === 'spawn' &&
      !children.some((child) => step.addresses.some((name) => name === child.id || name === child.address)),
  );
  const forked = {
    code: 'forked_session',
    message: `Forked from session ${origins.map((origin) => origin.id).join(', ')}. The calls and delegations from before the fork are shown there only.`,
  };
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
    findings: [...(lead.findings ?? []), ...(steps.length < lead.steps.length ? [forked] : [])],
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
