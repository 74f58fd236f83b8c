import { TOOL_FOLDERS } from '@/lib/formats/source';
import type { ChosenFile } from '@/lib/release/browser/chosen-files';

/** Every file of a drop, folders included. Must be called during the drop event, after which its items are gone. */
export async function droppedFiles(transfer: DataTransfer): Promise<ChosenFile[]> {
  const items = [...transfer.items].map((item) => ({
    entry: item.webkitGetAsEntry(),
    file: item.getAsFile(),
  }));
  const files: ChosenFile[] = [];
  const entries: FileSystemEntry[] = [];
  for (const { entry, file } of items) {
    if (entry?.isDirectory) entries.push(entry);
    else if (file) files.push({ path: file.name, file });
  }

  // The loop also reaches the entries that it appends.
  for (const entry of entries) {
    const path = entry.fullPath.slice(1);
    try {
      if (entry.isFile) files.push({ path, file: await fileOf(entry as FileSystemFileEntry) });
      else if (!TOOL_FOLDERS.has(entry.name))
        await appendChildren(entry as FileSystemDirectoryEntry, entries);
    } catch {
      files.push({ path, file: null });
    }
  }
  return files;
}

function fileOf(entry: FileSystemFileEntry): Promise<File> {
  return new Promise((resolve, reject) => entry.file(resolve, reject));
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
