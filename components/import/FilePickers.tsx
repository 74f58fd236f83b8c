import { type ChangeEvent, type ReactNode, useRef } from 'react';
import type { ChosenFile } from '@/lib/store/browser/chosen-files';

interface PickerProps {
  onChoose: (files: ChosenFile[]) => void;
}

export function FilePickers({ onChoose }: PickerProps): ReactNode {
  return (
    <div className="inline-flex flex-wrap justify-center gap-2">
      <Picker folder={false} onChoose={onChoose} />
      <Picker folder onChoose={onChoose} />
    </div>
  );
}

function Picker({ folder, onChoose }: PickerProps & { folder: boolean }): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  const choose = ({ target }: ChangeEvent<HTMLInputElement>): void => {
    const files = [...(target.files ?? [])].map((file) => ({
      path: file.webkitRelativePath || file.name,
      file,
    }));
    // Otherwise choosing the same files again would fire no event.
    target.value = '';
    if (files.length > 0) onChoose(files);
  };
  return (
    <>
      <button
        type="button"
        className={folder ? 'button' : 'button button-primary'}
        onClick={() => input.current?.click()}
      >
        {folder ? 'Choose a folder' : 'Choose files'}
      </button>
      <input
        ref={input}
        type="file"
        multiple
        hidden
        onChange={choose}
        {...(folder && { webkitdirectory: '' })}
      />
    </>
  );
}
