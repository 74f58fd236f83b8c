import type { ReactNode } from 'react';
import { FileButton } from '@/components/ui/FileButton';
import { isInToolFolder } from '@/lib/formats/source';
import type { ChosenFile } from '@/lib/release/browser/chosen-files';

export function FilePickers({ onChoose }: { onChoose: (files: ChosenFile[]) => void }): ReactNode {
  const choose = (files: File[]): void => {
    const chosen = files.map((file) => ({ path: file.webkitRelativePath || file.name, file }));
    onChoose(chosen.filter(({ path }) => !isInToolFolder(path)));
  };
  return (
    <div className="inline-flex flex-wrap justify-center gap-2">
      <FileButton takes="files" primary onChoose={choose}>
        Choose files
      </FileButton>
      <FileButton takes="folder" onChoose={choose}>
        Choose a folder
      </FileButton>
    </div>
  );
}
