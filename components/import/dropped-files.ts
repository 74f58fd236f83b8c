import { TOOL_FOLDERS } from '@/lib/formats/source';
import type { ChosenFile } from '@/lib/release/browser/chosen-files';
import { warmPool } from '@/lib/release/browser/pool';
import { nextTask } from '@/lib/tasks/sliced';

/**
 * Each file takes a trip to another process, so many are asked for at once. The browser takes in answers in one task
 * for as long as they keep coming, so the next are asked for in another.
 */
const FILES_AT_ONCE = 100;

/** Every file of a drop, folders included. Must be called during the drop event, after which its items are gone. */
export async function droppedFiles(transfer: DataTransfer): Promise<ChosenFile[]> {
  const items = [...transfer.items].map((item) => ({
    entry: item.webkitGetAsEntry(),
    file: item.getAsFile(),
  }));
  const files: (ChosenFile | Promise<ChosenFile>)[] = [];
  const entries: FileSystemEntry[] = [];
  for (const { entry, file } of items) {
    if (entry?.isDirectory) entries.push(entry);
    else if (file) files.push({ path: file.name, file });
  }

  // The workers load while the folders are listed.
  if (entries.length > 0) warmPool();
  // The loop also reaches the entries that it appends.
  for (const [at, entry] of entries.entries()) {
    const path = entry.fullPath.slice(1);
    if (at % FILES_AT_ONCE === FILES_AT_ONCE - 1)
      await Promise.all(files.slice(-FILES_AT_ONCE)).then(nextTask);
    if (entry.isFile) files.push(fileOf(entry as FileSystemFileEntry).then((file) => ({ path, file })));
    else if (!TOOL_FOLDERS.has(entry.name))
      await appendChildren(entry as FileSystemDirectoryEntry, entries).catch(() =>
        files.push({ path, file: null }),
      );
  }
  return Promise.all(files);
}

function fileOf(entry: FileSystemFileEntry): Promise<File | null> {
  return new Promise((resolve) => entry.file(resolve, () => resolve(null)));
}

async function appendChildren(folder: FileSystemDirectoryEntry, entries: FileSystemEntry[]): Promise<void> {
  const reader = folder.createReader();
  // A reader gives its entries a hundred at a time.
  for (;;) {
    const next = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    );
    if (next.length === 0) return;
    entries.push(...next);
  }
}
