import { type ReactNode, Suspense, useEffect } from 'react';
import { Loading, Notice } from '@/components/ui/Notice';
import { Link } from '@/components/view/Link';
import { useParams } from '@/components/view/location';
import { LEARN } from '@/components/view/params';
import { LessonView } from './lesson/LessonView';
import { LESSONS } from './lessons';
import { Exercises } from './pages/Exercises';
import { LessonPlan } from './pages/LessonPlan';
import { Opening } from './pages/Opening';
import { Reading } from './pages/Reading';
import { TradeOffs } from './pages/TradeOffs';

interface Chapter {
  title: string;
  lesson?: string;
  page?: string;
  content: ReactNode;
}

const CHAPTERS: Chapter[] = [
  { title: 'Start', content: <Opening /> },
  ...LESSONS.map((lesson) => ({
    title: `Lesson ${lesson.number}`,
    lesson: String(lesson.number),
    content: <LessonView lesson={lesson} />,
  })),
  { title: 'Trade-offs', page: 'trade-offs', content: <TradeOffs /> },
  { title: 'Reading', page: 'reading', content: <Reading /> },
  { title: 'Lesson plan', page: 'plan', content: <LessonPlan /> },
  { title: 'Exercises', page: 'exercises', content: <Exercises /> },
];

/** The course. The URL holds `page`, or `lesson` with `step`, the answers, `controls` and `confirm`. */
export function LearnScreen(): ReactNode {
  const params = useParams(LEARN);
  const current = CHAPTERS.find(
    ({ lesson = null, page = null }) => lesson === params.lesson && page === params.page,
  );
  useEffect(() => {
    window.scrollTo(0, 0);
  }, [current]);

  return (
    <div className="mx-auto max-w-7xl space-y-3">
      <nav aria-label="Course" className="flex flex-wrap items-baseline gap-1 print:hidden">
        {CHAPTERS.map((chapter) => (
          <Link
            key={chapter.title}
            view="learn"
            params={{ lesson: chapter.lesson, page: chapter.page }}
            aria-current={chapter === current ? 'page' : undefined}
            className="rounded-sm px-2 py-0.5 text-muted hover:text-ink aria-[current]:bg-selected aria-[current]:text-ink"
          >
            {chapter.title}
          </Link>
        ))}
        <span className="ml-auto text-muted">Northstar is fictional; its runs are simulated.</span>
      </nav>
      <Suspense key={current?.title} fallback={<Loading>Running…</Loading>}>
        {current?.content ?? (
          <Notice page title="The course has no such page.">
            Choose one above.
          </Notice>
        )}
      </Suspense>
    </div>
  );
}
