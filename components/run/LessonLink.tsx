import type { ReactNode } from 'react';
import { Link } from '@/components/view/Link';
import { DEPUTY_FINDINGS, isDeputyCode } from '@/lib/analysis/findings/catalogue';

/** The lesson that explains a deputy finding. Other findings have none. */
export function LessonLink({ code }: { code: string }): ReactNode {
  if (!isDeputyCode(code)) return null;
  const { lesson } = DEPUTY_FINDINGS[code];
  return (
    <Link view="learn" params={{ lesson }} className="link shrink-0">
      Lesson {lesson}
    </Link>
  );
}
