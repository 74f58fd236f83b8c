import { useSuspenseQuery } from '@tanstack/react-query';
import { type ReactNode, Suspense } from 'react';
import { Loading } from '@/components/ui/Notice';
import { cellsOf } from '@/lib/matrix';
import { AXES, observe, visitCell } from '@/lib/demo/northstar/cells';
import { CONTROLS } from '@/lib/demo/northstar/controls';
import { PEOPLE } from '@/lib/demo/northstar/directory';
import { Article } from './Article';

const OWN_CELLS = cellsOf(AXES).filter(({ principal, resource }) =>
  PEOPLE[principal].owns.includes(resource),
);

async function countConfirmations(bindAtSignIn: boolean): Promise<number> {
  const visits = await Promise.all(
    OWN_CELLS.map((cell) => visitCell(cell, { controls: CONTROLS, bindAtSignIn })),
  );
  return visits.filter((visit) => observe(visit).outcome === 'needs_confirmation').length;
}

export function TradeOffs(): ReactNode {
  return (
    <Article title="What the controls cost">
      <h2>Friction</h2>
      <p>
        The guard cannot tell an honest order number in a summary from a planted one, so it asks about both.
        Every question interrupts someone, and people who are asked often stop reading before they agree. The
        cure is to need fewer questions: put the customer’s own account and orders into the session at
        sign-in.
      </p>
      <Suspense fallback={<Loading>Running…</Loading>}>
        <Friction />
      </Suspense>
      <p>
        A confirmation settles which thing the user means. Whether they may touch it is a separate check, and
        that one must still follow.
      </p>
      <h2>Legacy services</h2>
      <p>
        Northstar’s export service knows nothing of users or tokens, and nobody is going to rewrite it. So a
        gateway stands in front: it verifies the token, checks ownership and the approval, and only then
        passes the request on.
      </p>
      <p className="bg-wash px-4 py-2 text-center">
        operations → <b>gateway</b> (token, owner, approval) → export service (no checks)
      </p>
      <p>
        This holds only while the gateway is the sole way in. It is also one more service to run, it must know
        who owns what, and it holds broad power on behalf of others. That makes it the next candidate for
        deputy.
      </p>
    </Article>
  );
}

function Friction(): ReactNode {
  const { data } = useSuspenseQuery({
    queryKey: ['learn', 'friction'],
    queryFn: () => Promise.all([false, true].map(countConfirmations)),
  });
  const [unbound, bound] = data;
  return (
    <p className="border-l-4 border-accent pl-3">
      In {OWN_CELLS.length} cells of the permission matrix, customers ask about something they own. Run just
      now with all controls on, the guard interrupted <b>{unbound}</b> of them. With the account bound at
      sign-in, it interrupted <b>{bound}</b>.
    </p>
  );
}
