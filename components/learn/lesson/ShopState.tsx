import type { ReactNode } from 'react';
import { countOf } from '@/lib/text/numbers';
import type { RunEvent } from '@/lib/model/events';

const CLAIMS = { sub: 'speaks for', aud: 'meant for', scope: 'allows', groups: 'member of', jti: 'token id' };

/** What the shop holds after some events: the last token shown, shared memory, and the approvals. */
export function ShopState({ events }: { events: readonly RunEvent[] }): ReactNode {
  const now = events.at(-1);
  const token = events.findLast((event) => event.type === 'credential');
  const writes = events
    .filter((event) => event.type === 'memory')
    .filter(({ operation }) => operation === 'write');
  const approvals = events.filter((event) => event.type === 'approval');
  const usesOf = (id: string | null): number =>
    events.filter((event) => event.type === 'call' && event.succeeded && event.approval === id).length;

  return (
    <div className="space-y-2 text-lg leading-snug">
      <Panel title="Last token shown" active={now?.type === 'credential'}>
        {token ? (
          <>
            <p>
              {token.agent} → {token.service}
            </p>
            <dl className="mt-1 grid grid-cols-[auto_1fr] items-baseline gap-x-3">
              {Object.entries(CLAIMS).map(([claim, meaning]) => (
                <div key={claim} className="contents">
                  <dt className="text-sm text-muted">
                    <code className="font-semibold">{claim}</code> {meaning}
                  </dt>
                  <dd>{[token.claims[claim]].flat().join(', ')}</dd>
                </div>
              ))}
            </dl>
          </>
        ) : (
          <p className="text-muted">None yet</p>
        )}
      </Panel>
      <Panel title="Shared memory" active={now?.type === 'memory'}>
        {writes.length === 0 && <p className="text-muted">Empty</p>}
        {writes.map(({ key, text }) => (
          <p key={key}>
            <code className="block text-muted">{key}</code>
            {text}
          </p>
        ))}
      </Panel>
      <Panel title="Approvals" active={now?.type === 'approval' || (now?.type === 'call' && !!now.approval)}>
        {approvals.length === 0 && <p className="text-muted">None</p>}
        {approvals.map(({ id, text }) => (
          <p key={id}>
            <span className="block text-muted">
              <code>{id}</code>, used {countOf(usesOf(id), 'time')}
            </span>
            {text}
          </p>
        ))}
      </Panel>
    </div>
  );
}

function Panel({
  title,
  active,
  children,
}: {
  title: string;
  active: boolean;
  children: ReactNode;
}): ReactNode {
  return (
    <section
      aria-label={title}
      className={`border-l-2 px-3 py-2 ${active ? 'border-accent bg-selected' : ''}`}
    >
      <h2 className="section-title mb-1 text-sm">{title}</h2>
      {children}
    </section>
  );
}
