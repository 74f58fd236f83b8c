import { type ComponentType, type ReactNode, useEffect } from 'react';
import { CaseCaption, CaseLink } from '@/components/overview/Case';
import { RunScreen } from '@/components/runs/RunScreen';
import { lazyComponent } from '@/components/ui/lazy';
import { Notice } from '@/components/ui/Notice';
import { Link } from '@/components/view/Link';
import { currentSearchParams, useParams, useSearchParams, type ViewName } from '@/components/view/location';
import { SHELL } from '@/components/view/params';
import type { Release } from '@/lib/release/browser/releases';
import { visible } from '@/lib/text/visible';
import { ErrorBoundary } from './ErrorBoundary';

const loadOverview = async (): Promise<ComponentType> =>
  (await import('@/components/overview/OverviewScreen')).OverviewScreen;
// Its code comes while React starts. The screen asks again, and reports a failure.
if (typeof window !== 'undefined' && !['view', 'case'].some((name) => currentSearchParams().has(name)))
  loadOverview().catch(() => undefined);

// Only the Run screen loads with the page.
const OverviewScreen = lazyComponent(loadOverview);
const SqlScreen = lazyComponent(async () => (await import('@/components/sql/SqlScreen')).SqlScreen);
const RunsScreen = lazyComponent(async () => (await import('@/components/runs/RunsScreen')).RunsScreen);
const CompareScreen = lazyComponent(
  async () => (await import('@/components/compare/CompareScreen')).CompareScreen,
);
const TablesScreen = lazyComponent(
  async () => (await import('@/components/tables/TablesScreen')).TablesScreen,
);
const ReviewScreen = lazyComponent(
  async () => (await import('@/components/review/ReviewScreen')).ReviewScreen,
);
const LabScreen = lazyComponent(async () => (await import('@/components/lab/LabScreen')).LabScreen);
const LearnScreen = lazyComponent(async () => (await import('@/components/learn/LearnScreen')).LearnScreen);
const PoliciesScreen = lazyComponent(
  async () => (await import('@/components/policy/PoliciesScreen')).PoliciesScreen,
);
const UntilFirstRun = lazyComponent(
  async () => (await import('@/components/live/UntilFirstRun')).UntilFirstRun,
);

interface Page {
  title: string;
  screen: ReactNode;
  /** It shows no release, and so works without one. */
  standalone?: boolean;
}

const SCREENS: Record<ViewName, Page> = {
  overview: { title: 'Overview', screen: <OverviewScreen /> },
  runs: { title: 'Runs', screen: <RunsScreen /> },
  run: {
    title: 'Run',
    screen: (
      <>
        <CaseCaption />
        <RunScreen />
      </>
    ),
  },
  compare: { title: 'Compare', screen: <CompareScreen /> },
  tables: { title: 'Tables', screen: <TablesScreen /> },
  review: { title: 'Review', screen: <ReviewScreen /> },
  learn: { title: 'Learn', screen: <LearnScreen />, standalone: true },
  lab: { title: 'Lab', screen: <LabScreen />, standalone: true },
  sql: { title: 'SQL', screen: <SqlScreen /> },
  policies: { title: 'Policies', screen: <PoliciesScreen /> },
};

const NOT_FOUND: Page = {
  standalone: true,
  title: 'No such page',
  screen: (
    <Notice page title="This Hoplens has no such page.">
      <Link view="overview" className="link">
        Go to the Overview
      </Link>
    </Notice>
  ),
};

const CASE: Page = { title: 'Case', screen: <CaseLink /> };

function pageOf(view: string): Page {
  return Object.hasOwn(SCREENS, view) ? SCREENS[view as ViewName] : NOT_FOUND;
}

interface ScreenProps {
  release: Release | null;
  withoutRelease: ReactNode;
}

/** The screen that the URL names. */
export function Screen({ release, withoutRelease }: ScreenProps): ReactNode {
  const params = useSearchParams();
  const { view, case: slug } = useParams(SHELL);
  const { title, screen, standalone } = slug === null ? pageOf(view) : CASE;
  const subject = release && !standalone ? ` · ${visible(release.title)}` : '';
  const shown = release?.packed?.live && !standalone ? <UntilFirstRun>{screen}</UntilFirstRun> : screen;

  useEffect(() => {
    document.title = `${title}${subject} · Hoplens`;
  }, [title, subject]);

  return (
    <ErrorBoundary key={view} resetKey={params.toString()}>
      {release || standalone ? shown : withoutRelease}
    </ErrorBoundary>
  );
}
