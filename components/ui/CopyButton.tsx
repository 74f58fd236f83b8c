import { type ReactNode, useState } from 'react';

interface CopyProps {
  text: string;
  label: string;
  done: string;
  /** What to do if the browser refuses. */
  instead: string;
}

export function CopyButton({ text, label, done, instead }: CopyProps): ReactNode {
  const [outcome, setOutcome] = useState<{ of: string; message: string } | null>(null);
  const copy = async (): Promise<void> => {
    try {
      await (isSecureContext ? navigator.clipboard.writeText(text) : copyByCommand(text));
      setOutcome({ of: text, message: done });
    } catch {
      setOutcome({ of: text, message: `Not allowed: ${instead}` });
    }
  };
  return (
    <button type="button" className="button" aria-live="polite" onClick={() => void copy()}>
      {outcome?.of === text ? outcome.message : label}
    </button>
  );
}

/** A page on plain http has no `navigator.clipboard`. */
async function copyByCommand(text: string): Promise<void> {
  const fill = (event: ClipboardEvent): void => {
    event.preventDefault();
    event.clipboardData?.setData('text/plain', text);
  };
  document.addEventListener('copy', fill);
  const copied = document.execCommand('copy');
  document.removeEventListener('copy', fill);
  if (!copied) throw new Error('The browser refused to copy.');
}
