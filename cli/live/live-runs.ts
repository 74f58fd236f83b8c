import { reviewerMerger } from '@/cli/same-reviewers';
import { type Assembled, createAssembler } from '@/lib/formats/assemble';
import type { Part } from '@/lib/formats/importer';
import { linkedFamilies } from '@/lib/formats/links';
import { labels, policies } from '@/lib/formats/work';
import { type Annotation, EVERY_RUN } from '@/lib/model/annotation';
import { digest, familyOfRun } from '@/lib/model/id';
import type { Policy } from '@/lib/model/policy';
import type { Finding, Run } from '@/lib/model/run';
import { workApplier } from '@/lib/release/ingest/apply-work';
import type { JsonRows } from '@/lib/release/live/protocol';
import { codedRowsOf } from '@/lib/sql/facts/coded-rows';
import { compress, FileParts, isWork } from './file-parts';
import { Memberships } from './memberships';

/** A run as it is served. */
export interface LiveRun extends Pick<Run, 'id' | 'format'> {
  aliases: string[];
  hash: string;
  characters: number;
  /** Its line of JSON, compressed. */
  document: Uint8Array;
  /** Its facts, as `JsonRows`, compressed. */
  rows: Uint8Array;
}

export interface Update {
  /** Those that are new or have changed. */
  runs: LiveRun[];
  gone: string[];
  /** Given once: why some run has no messages. */
  warning?: string;
  /** All the findings that belong to no run, if they have changed. */
  unmatched?: { first: string | null; rows: Uint8Array };
}

interface Assembler {
  assemble: ReturnType<typeof createAssembler>;
  links: Map<string, string[]>;
}

const assemblerOf = (shared: readonly Part[]): Assembler => ({
  assemble: createAssembler(shared),
  links: linkedFamilies(shared),
});

/** The runs of a set of files that change. Only the families that a change reaches are assembled, and only the runs that differ are analysed. */
export class LiveRuns {
  private readonly files = new Map<string, FileParts>();
  private readonly filesOfFamily = new Map<string, Set<string>>();
  /** By family: the hash of each of its runs. */
  private readonly hashes = new Map<string, Map<string, string>>();
  private readonly unmatched = new Map<string, Finding[]>();
  private changedFamilies = new Set<string>();
  private changedShared: Part[] = [];
  private readonly memberships = new Memberships();
  /** The other shared parts, apart from the user's work. */
  private common: Part[] = [];
  /** For any family. It is made when it is needed. */
  private whole: Assembler | null = null;
  /** As of each family's last assembly. */
  private readonly links = new Map<string, string[]>();
  private hasWarned = false;
  private withWork = async (runs: Run[]): Promise<Run[]> => runs;

  /** With null, the file has gone. */
  replace(file: string, given: FileParts | null): void {
    const [before, parts] = [this.files.get(file) ?? new FileParts(), given ?? new FileParts()];
    for (const family of new Set([...before.families.keys(), ...parts.families.keys()])) {
      if (!before.hasSame(family, parts)) this.touch(family, file, parts.families.has(family));
    }
    const byJson = ({ shared }: FileParts): Map<string, Part> =>
      new Map(shared.map((part) => [JSON.stringify(part), part]));
    const [old, now] = [byJson(before), byJson(parts)];
    for (const [json, part] of [...old, ...now])
      if (old.has(json) !== now.has(json)) this.changedShared.push(part);
    this.memberships.remove(before.shared);
    this.memberships.add(parts.shared);
    if (given) this.files.set(file, given);
    else this.files.delete(file);
  }

  append(file: string, more: FileParts): void {
    this.files.get(file)?.extend(more);
    for (const family of more.families.keys()) this.touch(family, file, true);
    for (const part of more.shared) this.changedShared.push(part);
    this.memberships.add(more.shared);
  }

  /** What has changed since the last call. */
  async update(onProgress?: (share: number) => void): Promise<Update> {
    const update: Update = { runs: [], gone: [] };
    if (this.changedFamilies.size + this.changedShared.length === 0) return update;
    const { families, assembler } = this.reachOfChanges();
    let findingsChanged = false;
    for (const [at, family] of families.entries()) {
      onProgress?.(at / families.length);
      const { runs, unmatched } = this.assemble(family, assembler);
      const [before, hashes] = [this.hashes.get(family), new Map<string, string>()];
      for (const run of await this.withWork(runs)) {
        const line = `${JSON.stringify(run)}\n`;
        const hash = digest(line, 16);
        hashes.set(run.id, hash);
        if (before?.get(run.id) === hash) continue;
        const silence = !this.hasWarned && run.findings.find(({ code }) => code === 'no_messages');
        if (silence) [update.warning, this.hasWarned] = [`${run.id}: ${silence.message}`, true];
        const [{ id, format }, aliases] = [run, run.aliases ?? []];
        const rows = await compressedRows([run], []);
        update.runs.push({
          id,
          format,
          aliases,
          hash,
          characters: line.length,
          document: compress(line),
          rows,
        });
      }
      for (const id of before?.keys() ?? []) if (!hashes.has(id)) update.gone.push(id);
      this.hashes.set(family, hashes);
      findingsChanged ||= JSON.stringify(unmatched) !== JSON.stringify(this.unmatched.get(family) ?? []);
      if (unmatched.length > 0) this.unmatched.set(family, unmatched);
      else this.unmatched.delete(family);
    }
    if (findingsChanged) {
      const findings = [...this.unmatched.values()].flat();
      update.unmatched = { first: findings[0]?.message ?? null, rows: await compressedRows([], findings) };
    }
    return update;
  }

  private touch(family: string, file: string, isInFile: boolean): void {
    const files = this.filesOfFamily.get(family) ?? new Set();
    if (isInFile) files.add(file);
    else files.delete(file);
    this.filesOfFamily.set(family, files);
    this.changedFamilies.add(family);
  }

  /** The families to assemble again. Takes the changes to the shared parts into account from here on. */
  private reachOfChanges(): { families: string[]; assembler: Assembler } {
    const [changed, shared] = [this.changedFamilies, this.changedShared];
    [this.changedFamilies, this.changedShared] = [new Set(), []];
    if (shared.length > 0) this.readShared(shared);
    const named = shared.map(familiesNamedBy);
    const families = named.includes(null) ? this.filesOfFamily.keys() : named.flatMap((some) => some ?? []);
    for (const family of families) changed.add(family);

    // Links of other kinds may lead to any conversation.
    const isWide =
      this.memberships.all.size === 0 || [...this.common, ...shared].some(({ link }) => link?.to.length);
    const near = isWide ? null : this.memberships.around(changed, shared);
    const assembler = near ? assemblerOf([...this.common, ...near]) : this.wholeAssembler();
    const known = near ? [...changed, ...near.flatMap(({ link }) => link?.from ?? [])] : this.links.keys();
    const reached = new Set(changed);
    for (const family of new Set([...known, ...assembler.links.keys()])) {
      const [before = [], now = []] = [this.links.get(family), assembler.links.get(family)];
      // Which family of a group makes its run may have changed too.
      if (String(before) !== String(now)) for (const one of [family, ...before, ...now]) reached.add(one);
      else if (now.some((one) => changed.has(one))) reached.add(family);
      if (now.length > 0) this.links.set(family, now);
      else this.links.delete(family);
    }
    return { families: [...reached], assembler };
  }

  private wholeAssembler(): Assembler {
    return (this.whole ??= assemblerOf([...this.common, ...this.memberships.all]));
  }

  private readShared(changed: readonly Part[]): void {
    if (!changed.every(isWork)) this.whole = null;
    if (changed.every(({ link }) => link?.member)) return;
    const all = [...this.files.keys()].sort().flatMap((file) => this.files.get(file)?.shared ?? []);
    this.common = all.filter((part) => !isWork(part) && !part.link?.member);
    if (!changed.some(isWork)) return;
    const dataOf = (wanted: string): unknown[] =>
      all.filter(({ format }) => format === wanted).map(({ data }) => data);
    const applyWork = workApplier(dataOf(policies.format) as Policy[], dataOf(labels.format) as Annotation[]);
    const mergeReviewers = reviewerMerger(() => this.everyFamily(), applyWork);
    this.withWork = (runs) => mergeReviewers(runs.map(applyWork));
  }

  private async *everyFamily(): AsyncGenerator<Assembled> {
    for (const family of this.filesOfFamily.keys()) yield this.assemble(family, this.wholeAssembler());
  }

  private assemble(family: string, { assemble, links }: Assembler): Assembled {
    const partsOf = (one: string): Part[] =>
      [...(this.filesOfFamily.get(one) ?? [])]
        .sort()
        .flatMap((file) => this.files.get(file)?.partsOf(one) ?? []);
    return assemble(partsOf(family), links.get(family)?.flatMap(partsOf));
  }
}

/** Null: a policy, a task file or the like, which may bear on any. */
function familiesNamedBy({ format, link, data }: Part): string[] | null {
  if (link) return [link.from, ...link.to];
  const run = format === labels.format ? (data as Annotation).run_id : EVERY_RUN;
  return run === EVERY_RUN ? null : [familyOfRun(run)];
}

async function compressedRows(runs: readonly Run[], unmatched: readonly Finding[]): Promise<Uint8Array> {
  const { values, tables } = await codedRowsOf(runs, unmatched);
  const lists = Object.entries(tables).map(([table, cells]) => [table, Array.from(cells)] as const);
  return compress(JSON.stringify({ values, tables: Object.fromEntries(lists) } satisfies JsonRows));
}
