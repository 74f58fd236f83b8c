import type { RecordImporter } from '@/lib/formats/by-record';
import { invalid } from '@/lib/formats/causes';
import { inFileOrder, type Part, type Problem } from '@/lib/formats/importer';
import { knownTexts, stringOf } from '@/lib/formats/payload';
import { joinThreads, requestIn } from '@/lib/formats/threads/join';
import { folderOf, normalisePath } from '@/lib/io/paths';
import { familyKey, runId } from '@/lib/model/id';
import { createRun, type Run } from '@/lib/model/run';
import { clip } from '@/lib/text/visible';
import { type Trajectory, trajectorySchema } from './schema';
import { type Document, textIn, Threads } from './threads';

const FORMAT = 'atif';
const REFERENCES = 'references';

const pathOf = (file: string): string => normalisePath(file).replace(/\.gz$/, '');
const pathFrom = (file: string, reference: string): string =>
  // An absolute path is that of the machine on which the run was made.
  pathOf(`${folderOf(file)}/${/^(?:\/|\w+:)/.test(reference) ? reference.split(/[\\/]/).at(-1) : reference}`);
const familyOfPath = (path: string): string => familyKey(FORMAT, `file ${path}`);

/** A session's id need not be unique, so the opening steps count too. */
function identityOf({ session_id, trajectory_id, agent, steps }: Trajectory): string {
  const opening = steps.slice(0, steps.findIndex(({ source }) => source !== 'system') + 1);
  const said = opening.map((step) => [step.timestamp, textIn(step.message), !!step.is_copied_context]);
  return JSON.stringify([session_id, trajectory_id, agent.name, agent.model_name, said]);
}

function referencesIn({ continued_trajectory_ref, steps, subagent_trajectories }: Trajectory): string[] {
  const references = steps
    .flatMap(({ observation }) => observation?.results ?? [])
    .flatMap(({ subagent_trajectory_ref }) => subagent_trajectory_ref);
  return [
    ...[continued_trajectory_ref, ...references.map(({ trajectory_path }) => trajectory_path)].flatMap(
      (path) => path || [],
    ),
    ...(subagent_trajectories ?? []).flatMap(referencesIn),
  ];
}

function* split(record: Record<string, unknown>, file: string): Generator<Part | Problem> {
  const version = stringOf(record.schema_version) ?? '';
  if (!/^ATIF-v1\b/.test(version))
    return yield { file, reason: `a trajectory in ${clip(version)}, but Hoplens reads only version 1` };
  const { data, error } = trajectorySchema.safeParse(record);
  if (error) return yield invalid(file, 'ATIF trajectory', error);
  const family = familyKey(FORMAT, identityOf(data));
  yield { format: FORMAT, kind: 'trajectory', family, file, data };

  // Files name each other by path, and a child does not know that it is one.
  const shared = { format: FORMAT, family: null, file };
  const paths = referencesIn(data)
    .map((reference) => pathFrom(file, reference))
    .filter((path) => path !== pathOf(file));
  yield { ...shared, kind: 'path', data: null, link: { from: familyOfPath(pathOf(file)), to: [family] } };
  if (paths.length > 0)
    yield { ...shared, kind: REFERENCES, data: paths, link: { from: family, to: paths.map(familyOfPath) } };
}

function runOf(root: Document, documents: readonly Document[]): Run {
  const { agent, steps } = root.trajectory;
  const { lead, children, absent, hidesCalls } = new Threads(root, (from, reference, session) => {
    const path = pathFrom(from.file, reference);
    const found = documents.filter(({ file }) => pathOf(file) === path);
    // Two imports may each have had a file of this path.
    const own = session ?? from.trajectory.session_id ?? '';
    const longest = found.toSorted((a, b) => b.trajectory.steps.length - a.trajectory.steps.length);
    return longest.find(({ trajectory }) => trajectory.session_id?.startsWith(own)) ?? longest[0];
  });
  const { events, unrecorded } = joinThreads(lead, children);
  const identity = identityOf(root.trajectory);
  const message =
    'Some results belong to no single recorded call. Commands that are written in messages are not matched against limits.';
  return createRun({
    id: runId(familyKey(FORMAT, identity), identity),
    format: FORMAT,
    source_file: root.file,
    model: agent.model_name ?? steps.find(({ model_name }) => model_name)?.model_name,
    dimensions: knownTexts({ agent: agent.name, version: agent.version }),
    request: requestIn(events),
    state: knownTexts({ cwd: stringOf(agent.extra?.cwd ?? [agent.extra?.cwds].flat()[0]) }),
    events,
    unrecorded_agents: unrecorded,
    findings: hidesCalls ? [{ code: 'hidden_calls', message }] : [],
    missing: absent.size > 0 ? [`It names files that are not loaded: ${[...absent].join(', ')}.`] : [],
  });
}

export const atif: RecordImporter = {
  format: FORMAT,
  about: { title: 'ATIF', files: "Harbor's trajectories, with the files that they name" },
  recognises: ({ schema_version }) => stringOf(schema_version)?.startsWith('ATIF-') ?? false,
  eventLists: ['steps'],
  split,
  isWholeRun: () => true,
  makesRuns: (kind) => kind === 'trajectory',
  joiner(shared) {
    const named = new Set(
      shared.flatMap(({ kind, data }) => (kind === REFERENCES ? (data as string[]) : [])),
    );
    const documentOf = ({ file, data }: Part): Document => ({ file, trajectory: data as Trajectory });
    return (family, linked) => {
      const own = inFileOrder(family).map(documentOf);
      const all = [...own, ...inFileOrder(linked).map(documentOf)];
      return {
        runs: own.filter(({ file }) => !named.has(pathOf(file))).map((root) => runOf(root, all)),
        unmatched: [],
      };
    };
  },
};
