import type { ReactNode } from 'react';
import type { StatusLook } from '@/components/ui/StatusMark';
import type { Point } from './layout';

type Stroke = Omit<StatusLook, 'name'>;

/** For all that is not a hop, unless it carries a disclosure. */
export function quietStroke(discloses: boolean): Stroke {
  return {
    colour: discloses ? 'var(--alarm)' : 'var(--unknown)',
    dash: undefined,
    width: discloses ? 1.5 : 0.6,
  };
}

/** A line through some points, with a head at the last. Drawn without markers, which lose their colour in a file. */
export function Arrow({ route, stroke }: { route: readonly Point[]; stroke: Stroke }): ReactNode {
  const [[fromX, fromY] = [0, 0], [x, y] = [0, 0]] = route.slice(-2);
  const angle = Math.atan2(y - fromY, x - fromX);
  const head = stroke.width < 1 ? 5 : 7;
  const shaft = [...route.slice(0, -1), [x - head * Math.cos(angle), y - head * Math.sin(angle)]];
  return (
    <>
      <path
        d={`M${shaft.join('L')}`}
        fill="none"
        stroke={stroke.colour}
        strokeWidth={stroke.width}
        strokeDasharray={stroke.dash}
      />
      <path
        d={`M0,0L${-head},${head / 2}V${-head / 2}Z`}
        transform={`translate(${x},${y}) rotate(${(angle * 180) / Math.PI})`}
        fill={stroke.colour}
      />
    </>
  );
}
