import type { ComponentProps, ReactNode } from 'react';
import { StatusGlyph } from '@/components/ui/StatusMark';
import type { RatedHop } from '@/lib/analysis/boundary';

/** The outline of a chip, centred on its edge. */
export function Pill(rect: ComponentProps<'rect'>): ReactNode {
  return <rect y={-9} height={18} rx={9} {...rect} />;
}

interface HopGlyphProps extends Pick<RatedHop, 'exempt' | 'status'> {
  disputed?: boolean;
  assumed: boolean;
  x: number;
}

/** A hop's status, or a dot where no limit was in force. */
export function HopGlyph({ exempt, status, disputed, assumed, x }: HopGlyphProps): ReactNode {
  if (exempt) return <circle cx={x} r={1.5} fill="var(--muted)" />;
  return <StatusGlyph status={status} disputed={disputed} assumed={assumed} x={x} y={0} />;
}
