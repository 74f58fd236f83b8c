import type { ReactNode } from 'react';
import { useRun } from '@/components/run/context';
import { type Followed, following, NOT_FOLLOWING, stepsOf } from '@/components/run/followed';
import { PathLinks } from '@/components/run/PathLinks';
import { useFollowed } from '@/components/run/selection';
import { Capped } from '@/components/ui/Capped';
import { Link } from '@/components/view/Link';
import type { Traced } from '@/lib/passes/provenance/designations';
import { ownershipIn } from '@/lib/passes/provenance/ownership';
import { SOURCE_PHRASES } from '@/lib/analysis/summary-deputy';
import { shown } from '@/lib/text/visible';
import { Fact } from './Fact';

/** A call's designations. Each is a link that follows its value, and the followed one lists its path. */
export function Targets({ seq }: { seq: number }): ReactNode {
  const open = useRun();
  const followed = useFollowed();
  const targets = open.analysis.designations.get(seq) ?? [];
  const owns = ownershipIn(open.run);
  if (targets.length === 0) return null;
  return (
    <Fact name="Target">
      <Capped items={targets} first={8} className="space-y-1">
        {(target) => (
          <>
            <Link
              params={{ ...following(open, { seq, target }), seq, hop: null }}
              aria-current={target === followed?.target || undefined}
              className="link aria-[current]:bg-selected"
            >
              <Assignment target={target} />
            </Link>
            , {sourceInWords(target)}.
            {owns(target) === false && ' It is not among the resources that the user owns.'}
            {target === followed?.target && <Path followed={followed} />}
          </>
        )}
      </Capped>
    </Fact>
  );
}

/** The value being followed, while the reader is away from its call. */
export function Following({ seq }: { seq: number }): ReactNode {
  const followed = useFollowed();
  if (!followed || followed.seq === seq) return null;
  return (
    <dl className="mb-2 border-b pb-2">
      <Fact name="Following">
        <Assignment target={followed.target} />, {sourceInWords(followed.target)}.{' '}
        <Link params={NOT_FOLLOWING} className="link">
          Stop following
        </Link>
        <Path followed={followed} />
      </Fact>
    </dl>
  );
}

export function Assignment({ target: { argument, value } }: { target: Traced }): ReactNode {
  return (
    <code>
      {argument && `${shown(argument)} = `}
      {shown(value, 200)}
    </code>
  );
}

function Path({ followed }: { followed: Followed }): ReactNode {
  const open = useRun();
  if (followed.target.path.length === 0) return null;
  return <PathLinks path={stepsOf(followed)} params={following(open, followed)} />;
}

export function sourceInWords({ source, inferred, confirmed, commonplace }: Traced): string {
  if (source) return `${SOURCE_PHRASES[source]}${inferred ? ' (inferred)' : ''}`;
  if (!commonplace) return 'of unknown source';
  return `too common a value to trace${confirmed ? '' : ', and in neither the user’s words nor trusted session state'}`;
}
