import { type ReactNode, type Ref, useId } from 'react';

interface DialogProps {
  /** Open it with `showModal`. The browser then keeps the focus inside, and gives it back on Esc or Close. */
  ref: Ref<HTMLDialogElement>;
  id?: string;
  title: string;
  children: ReactNode;
}

export function Dialog({ ref, id, title, children }: DialogProps): ReactNode {
  const titleId = useId();
  return (
    <dialog
      ref={ref}
      id={id}
      aria-labelledby={titleId}
      className="m-auto w-2xl max-w-[calc(100vw-2rem)] space-y-5 rounded-sm border bg-page p-5 text-ink backdrop:bg-[#0007]"
    >
      <form method="dialog" className="flex items-baseline justify-between">
        <h2 id={titleId} className="page-title">
          {title}
        </h2>
        <button className="button">Close</button>
      </form>
      {children}
    </dialog>
  );
}
