import type { ReactNode } from 'react';
import { Link } from '@/components/view/Link';
import { useParams } from '@/components/view/location';
import { REVIEW } from '@/components/view/params';
import { LabelFiles } from './files/LabelFiles';
import { AgreementPage } from './agreement/AgreementPage';
import { QueuePage } from './QueuePage';

const PAGES: { page: string | null; title: string; content: ReactNode }[] = [
  { page: null, title: 'Label', content: <QueuePage /> },
  { page: 'agreement', title: 'Agreement', content: <AgreementPage /> },
];

export function ReviewScreen(): ReactNode {
  const params = useParams(REVIEW);
  const current = PAGES.find(({ page }) => page === params.page) ?? PAGES[0];
  return (
    <div className="space-y-3">
      <div className="flex flex-wrap items-baseline gap-x-5 gap-y-2">
        <h1 className="page-title">Review</h1>
        <nav aria-label="Review" className="mr-auto flex gap-x-4">
          {PAGES.map(({ page, title }) => (
            <Link
              key={title}
              params={{ page }}
              aria-current={page === current?.page ? 'page' : undefined}
              className="border-b-2 border-transparent text-muted hover:text-ink aria-[current]:border-accent aria-[current]:text-ink"
            >
              {title}
            </Link>
          ))}
        </nav>
        <LabelFiles />
      </div>
      {current?.content}
    </div>
  );
}
