import * as fs from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { Failure } from '@/cli/failure';
import { isAnotherProcess } from '@/cli/signals';
import { warn } from '@/cli/terminal';
import { type Marker, MARKER_FILE, readMarker } from '@/lib/release/site/site-marker';
import { messageOf } from '@/lib/text/errors';
import { carryOver } from './carry-over';

/**
 * The folder that gets the site. The new site is built beside it and swapped in when whole.
 * All of this is synchronous, so that no signal's handler can run halfway through.
 */
export class Destination {
  /** Where the new site is built. */
  readonly stage: string;
  /** The site that is there now. */
  readonly previous: Marker | null;
  /** The folders that publishing made, which are not traces even if they lie inside a PATH. */
  readonly made: string[] = [];
  private readonly folder: string;
  private readonly temporary: string;

  constructor(private readonly name: string) {
    this.folder = fs.existsSync(name) ? fs.realpathSync(name) : resolve(name);
    const parent = dirname(this.folder);
    const prefix = `.${basename(this.folder)}.hoplens-`;
    fs.mkdirSync(parent, { recursive: true });
    for (const entry of fs.readdirSync(parent).filter((other) => other.startsWith(prefix))) {
      const owner = /^(\d+)-\w{6}$/.exec(entry.slice(prefix.length))?.[1];
      if (owner && !isAnotherProcess(Number(owner))) this.removeTemporary(join(parent, entry));
      else this.made.push(join(parent, entry));
    }

    this.previous = this.marker();
    if (this.previous) this.made.push(this.folder);
    this.temporary = fs.mkdtempSync(join(parent, `${prefix}${process.pid}-`));
    process.once('exit', () => this.removeTemporary(this.temporary));
    this.made.push(this.temporary);
    this.stage = join(this.temporary, 'new');
    fs.mkdirSync(this.stage);
  }

  swap(): void {
    // Read again, since the folder may have changed while the site was built.
    const marker = this.marker();
    if (marker) carryOver(this.folder, this.stage, [MARKER_FILE, ...marker.files]);
    const holdsCwd = (process.cwd() + sep).startsWith(this.folder + sep);
    if (holdsCwd) process.chdir(dirname(this.folder));
    try {
      if (fs.existsSync(this.folder)) {
        fs.chmodSync(this.stage, fs.statSync(this.folder).mode);
        fs.renameSync(this.folder, join(this.temporary, 'old'));
      }
      fs.renameSync(this.stage, this.folder);
    } catch (error) {
      throw new Failure(`${this.name} could not be replaced, and is as it was: ${messageOf(error)}`);
    }
    if (holdsCwd) warn(`Your shell is in the folder that was replaced. Enter it again: cd "$PWD"`);
  }

  /** Null for a folder that is empty or not there. Throws for anything that is not ours to replace. */
  private marker(): Marker | null {
    if (!fs.existsSync(this.folder)) return null;
    if (!fs.statSync(this.folder).isDirectory())
      throw new Failure(`${this.name} is a file. Give --out a folder.`);
    const entries = fs.readdirSync(this.folder);
    if (entries.length === 0) return null;
    if (!entries.includes(MARKER_FILE)) {
      throw new Failure(
        `${this.name} is not empty, and hoplens publish did not make it. Give --out a new or empty folder.`,
      );
    }
    try {
      return readMarker(fs.readFileSync(join(this.folder, MARKER_FILE)));
    } catch (error) {
      throw new Failure(`${join(this.name, MARKER_FILE)}: ${messageOf(error)}. The folder is left as it is.`);
    }
  }

  /** Removes a temporary folder, and first puts the old site back if the swap stopped halfway. */
  private removeTemporary(temporary: string): void {
    const old = join(temporary, 'old');
    if (fs.existsSync(old) && fs.existsSync(join(temporary, 'new'))) fs.renameSync(old, this.folder);
    fs.rmSync(temporary, { recursive: true, force: true });
  }
}
