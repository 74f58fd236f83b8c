import type { ReactNode } from 'react';
import { setReviewer, useReviewer } from './local-store';

/** Asks for the name that labels are saved under. */
export function ReviewerForm({ onNamed }: { onNamed?: (name: string) => void }): ReactNode {
  const current = useReviewer();
  const submit = (form: FormData): void => {
    const name = (form.get('reviewer') as string).trim();
    setReviewer(name);
    onNamed?.(name);
  };
  return (
    <form
      className="flex flex-wrap items-center gap-2"
      onSubmit={(event) => {
        event.preventDefault();
        submit(new FormData(event.currentTarget));
      }}
    >
      <label className="flex items-center gap-2">
        Your name
        <input
          name="reviewer"
          className="field w-44"
          defaultValue={current ?? ''}
          required
          pattern=".*\S.*"
          maxLength={60}
          autoFocus
        />
      </label>
      <button className="button button-primary">Continue</button>
    </form>
  );
}
