import type { ReactNode } from 'react';
import { PUBLIC_RELEASES } from './public-releases';

const list = new Intl.ListFormat('en-GB', { type: 'disjunction' });

export function PublicReleases(): ReactNode {
  return (
    <details className="text-[13px] text-muted">
      <summary>
        Real traces: open {list.format(PUBLIC_RELEASES.map(({ name }) => name))} with one command
      </summary>
      {PUBLIC_RELEASES.map(({ name, about, authors, command }) => (
        <div key={name} className="mt-2">
          <p>
            <strong className="text-ink">{name}</strong>: {about}. By {authors}.
          </p>
          <pre className="my-1 font-mono text-xs wrap-anywhere whitespace-pre-wrap text-ink select-all">
            {command}
          </pre>
        </div>
      ))}
      <p className="mt-2">
        To see your own agents as they work, use <code>hoplens open PATH --watch</code> or{' '}
        <code>hoplens open --collect DIR</code>.
      </p>
    </details>
  );
}
