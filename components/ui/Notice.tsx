import { useQueryClient } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { messageOf } from '@/lib/text/errors';
import { visible } from '@/lib/text/visible';

interface NoticeProps {
  title: string;
  tone?: 'plain' | 'error';
  /** It stands in place of a whole screen, so its title is the page's heading. */
  page?: boolean;
  /** What to do next. */
  children?: ReactNode;
}

/** An empty, warning or error state. */
export function Notice({ title, tone = 'plain', page, children }: NoticeProps): ReactNode {
  const failed = tone === 'error';
  const Title = page ? 'h1' : 'p';
  return (
    <div
      role={failed ? 'alert' : undefined}
      className={`max-w-3xl border-l-2 bg-wash px-4 py-3 ${failed ? 'border-alarm' : 'border-muted'}`}
    >
      <Title className="font-semibold wrap-anywhere">{title}</Title>
      {children && <div className="mt-1 leading-relaxed wrap-anywhere">{children}</div>}
    </div>
  );
}

/** An error's message, which may quote trace text. */
export function ErrorText({ error }: { error: unknown }): ReactNode {
  return visible(messageOf(error));
}

export function Loading({ children }: { children: ReactNode }): ReactNode {
  return (
    <p role="status" className="py-6 text-muted">
      {children}
    </p>
  );
}

/** Repeats every question that has failed, since one cause mostly fails several. `first` is any further step. */
export function TryAgain({ first }: { first?: () => unknown }): ReactNode {
  const client = useQueryClient();
  const retry = (): void => {
    first?.();
    void client.resetQueries({ predicate: ({ state }) => state.status === 'error' });
  };
  // Positioned, so that it lies above a link that covers its whole row.
  return (
    <button type="button" className="link relative" onClick={retry}>
      Try again
    </button>
  );
}
