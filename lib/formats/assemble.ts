import { messageOf } from '@/lib/text/errors';
import { compareText, groupBy } from '@/lib/text/order';
import type { Finding, Run } from '@/lib/model/run';
import { withUnconfirmedCalls } from './chat/results';
import { apartFromFindings, type FamilyFinding } from './assemble-findings';
import { TOO_MANY_EVENTS } from './causes';
import { type Copy, type Duplicate, isPacked, keepOneOfEach } from './duplicates';
import { addedLabels, withWorkOfReading } from './earlier-work';
import { gapsIn, gapsOf, isGap, markedIncomplete } from './gaps';
import { finishedRun, hoplens } from './hoplens';
import { type Assembly, type Importer, inFileOrder, type Join, type Part } from './importer';
import { MAX_EVENTS } from './limits';
import { groupsIn, linkedFamilies } from './links';
import { withRawRecords } from './raw-records';
import { importerOf, IMPORTERS, makesRuns } from './registry';
import { isVerdict, withVerdicts } from './verdicts';

export interface Assembled extends Assembly {
  unmatched: FamilyFinding[];
  duplicates: Duplicate[];
}

type AssembleFamily = (family: readonly Part[]) => Assembly;

function unassembled({ file, kind }: Pick<Part, 'file' | 'kind'>, cause: unknown): Finding {
  return {
    code: 'part_not_assembled',
    message: `${file}: its ${kind} could not be used: ${messageOf(cause)}`,
    seq: null,
  };
}

/** Assembles a family without those of its parts that make the importer throw. */
function assembleValidParts(assemble: AssembleFamily, parts: readonly Part[]): Assembly {
  try {
    return assemble(parts);
  } catch {
    let sound: Part[] = [];
    const failures: Finding[] = [];
    let assembly: Assembly = { runs: [], unmatched: [] };
    // By halves, since a trace may have a hundred thousand parts.
    const add = (some: Part[]): void => {
      try {
        assembly = assemble(sound.concat(some));
        sound = sound.concat(some);
      } catch (error) {
        if (some.length === 1) return void failures.push(...some.map((part) => unassembled(part, error)));
        add(some.slice(0, some.length >> 1));
        add(some.slice(some.length >> 1));
      }
    };
    add(inFileOrder(parts));
    return { runs: assembly.runs, unmatched: [...assembly.unmatched, ...failures] };
  }
}

/** A run of spans, or of records that each give several events, shows its length only now. */
function assembleWithinLimit(assemble: AssembleFamily, parts: readonly [Part, ...Part[]]): Assembly {
  const refusal = (file: string): Finding => unassembled({ file, kind: 'run' }, TOO_MANY_EVENTS);
  if (parts.length > MAX_EVENTS) return { runs: [], unmatched: [refusal(parts[0].file)] };
  const { runs, unmatched } = assembleValidParts(assemble, parts);
  const refused = runs.filter(({ events }) => events.length > MAX_EVENTS);
  return {
    runs: runs.filter((run) => !refused.includes(run)),
    unmatched: unmatched.concat(refused.map(({ source_file }) => refusal(source_file ?? ''))),
  };
}

function joinOf({ joiner, runsOf }: Importer, shared: readonly Part[]): Join {
  return (
    joiner?.(shared) ??
    ((family) => ({ runs: family.flatMap((part) => runsOf?.(part) ?? []), unmatched: [] }))
  );
}

function reassembled(run: Run, copies: readonly Copy[] = []): Run {
  const earlier = inFileOrder(copies)[0]?.run;
  if (!earlier) return run;
  return withWorkOfReading(run, addedLabels(earlier), earlier);
}

/**
 * Takes the parts that belong to no family, and returns the function that turns whole families, of any
 * formats, into runs. The order of the parts makes no difference. `others` are families that these may link to.
 */
export function createAssembler(
  shared: readonly Part[],
): (parts: readonly Part[], others?: readonly Part[]) => Assembled {
  const sharedByFormat = groupBy(shared, (part) => part.format);
  const joins = new Map(
    IMPORTERS.map((importer) => [
      importer.format,
      joinOf(importer, sharedByFormat.get(importer.format) ?? []),
    ]),
  );
  const links = linkedFamilies(shared);
  const groups = groupsIn(shared);
  /** Whether the run is one trace of a conversation that another family assembles. */
  const isTakenIn = ({ id }: Run): boolean => (groups.get(id)?.[0] ?? id) !== id;
  const formatsWithLateParts = new Set(
    shared.filter(({ format, kind }) => importerOf(format)?.changesRuns?.(kind)).map(({ format }) => format),
  );

  /** The ids of the runs that a family has without its packed copies. */
  function idsInSources(parts: readonly Part[]): Set<string> {
    const sources = parts.filter((part) => !isPacked(part));
    const copies: Copy[] = [];
    if (sources.length < parts.length && sources.some(makesRuns)) assembleFamily(sources, [], copies, []);
    return new Set(copies.map(({ run }) => run.id));
  }

  function assembleFamily(
    parts: readonly Part[],
    linked: readonly Part[],
    copies: Copy[],
    unmatched: Finding[],
  ): void {
    const native = groupBy(
      parts.filter((part) => part.format !== hoplens.format && !isGap(part)),
      ({ format }) => format,
    );
    const first = copies.length;
    let inSources: Set<string> | undefined;
    const takenApart: Copy[] = [];
    const recovered: Part[] = [];
    for (const part of parts.filter(({ format }) => format === hoplens.format)) {
      try {
        const run = finishedRun(part);
        if (isTakenIn(run)) continue;
        const mayChange =
          native.has(run.format) ||
          linked.some(({ format }) => format === run.format) ||
          formatsWithLateParts.has(run.format);
        const pieces = (mayChange && importerOf(run.format)?.partsOf?.(run)) || [];
        // A packed copy that gives way to its trace still lends it the reports and the task.
        const givesWay =
          pieces.length > 0 && isPacked(part) && (inSources ??= idsInSources(parts)).has(run.id);
        (pieces.length > 0 && !givesWay ? takenApart : copies).push({ run, file: part.file });
        recovered.push(...pieces.filter((piece) => !givesWay || !makesRuns(piece)));
      } catch (error) {
        unmatched.push(unassembled(part, error));
      }
    }

    const lentRuns = inFileOrder(linked.filter(({ format }) => format === hoplens.format))
      .map(finishedRun)
      .filter(isTakenIn);
    const lentParts = [...linked, ...lentRuns.flatMap((run) => importerOf(run.format)?.partsOf?.(run) ?? [])];
    const earlier = groupBy(takenApart, ({ run }) => run.id);
    const gaps = [
      ...gapsIn(parts),
      ...gapsIn(linked),
      ...[...takenApart.map(({ run }) => run), ...lentRuns].flatMap(gapsOf),
    ];
    for (const [format, family] of groupBy(
      [...[...native.values()].flat(), ...recovered],
      (part) => part.format,
    )) {
      const join = joins.get(format);
      const lent = lentParts.filter((part) => part.format === format && !isGap(part));
      const assembly = join
        ? assembleWithinLimit((some) => join(some, lent), family)
        : { runs: [], unmatched: family.map((part) => unassembled(part, `no importer reads "${format}"`)) };
      for (const run of assembly.runs) {
        copies.push({
          run: reassembled(markedIncomplete(withUnconfirmedCalls(run), gaps), earlier.get(run.id)),
          file: run.source_file ?? '',
        });
      }
      for (const finding of assembly.unmatched) unmatched.push(finding);
    }
    for (const trace of lentRuns)
      for (const copy of copies.slice(first).filter(({ run }) => run.aliases?.includes(trace.id)))
        copy.run = withWorkOfReading(copy.run, addedLabels(trace), trace);
  }

  return (given, lent = []) => {
    const [parts, others] = [withRawRecords(given), withRawRecords(lent)];
    const families = groupBy(links.size > 0 ? parts.concat(others) : [], (part) => part.family);
    const copies: Copy[] = [];
    const unmatched: FamilyFinding[] = [];
    for (const [family, members] of groupBy(parts, (part) => part.family)) {
      if (family === null) continue;
      const { parts: own, findings } = apartFromFindings(members.filter((part) => !isVerdict(part)));
      const linked = links.get(family)?.flatMap((other) => families.get(other) ?? []) ?? [];
      assembleFamily(own, linked, copies, findings);
      for (const finding of findings) unmatched.push({ ...finding, family });
    }
    const { runs, duplicates } = keepOneOfEach(copies);
    const judged = withVerdicts(runs, parts.filter(isVerdict));
    return {
      runs: judged.runs,
      duplicates,
      unmatched: unmatched.concat(judged.unmatched).sort((a, b) => compareText(a.message, b.message)),
    };
  };
}
