import { type ChangeEvent, type ReactNode, useRef } from 'react';

interface FileButtonProps {
  takes: 'file' | 'files' | 'folder';
  primary?: boolean;
  onChoose: (files: [File, ...File[]]) => void;
  children: ReactNode;
}

export function FileButton({ takes, primary, onChoose, children }: FileButtonProps): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  const choose = ({ target }: ChangeEvent<HTMLInputElement>): void => {
    const [first, ...others] = target.files ?? [];
    // Otherwise choosing the same files again would fire no event.
    target.value = '';
    if (first) onChoose([first, ...others]);
  };
  return (
    <>
      <button
        type="button"
        className={primary ? 'button button-primary' : 'button'}
        onClick={() => input.current?.click()}
      >
        {children}
      </button>
      <input
        ref={input}
        type="file"
        multiple={takes !== 'file'}
        hidden
        onChange={choose}
        {...(takes === 'folder' && { webkitdirectory: '' })}
      />
    </>
  );
}
