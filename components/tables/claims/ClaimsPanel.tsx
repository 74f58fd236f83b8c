import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Answered } from '@/components/data/Answered';
import { useRelease } from '@/components/data/release';
import { useTables } from '@/components/data/useTables';
import { assetUrl } from '@/lib/workers/assets';
import { fetchBytes } from '@/lib/release/browser/fetch-bytes';
import type { Contents } from '@/lib/sql/queries/contents';
import { readClaims } from '@/lib/reports/tables/claims/file';
import { reportList } from '@/lib/reports/tables/claims/print';
import { checkReports } from '@/lib/reports/tables/claims/reports';
import { CLAIMS_FOLDER, SHIPPED_CLAIMS } from '@/lib/reports/tables/claims/shipped';
import { CheckedClaims, Checks } from './Checks';
import { OwnClaims } from './OwnClaims';

interface PanelProps {
  contents: Contents;
}

/** Published numbers beside the recomputed ones. They do not follow what is chosen above. */
export function ClaimsPanel({ contents }: PanelProps): ReactNode {
  const { claims } = useRelease();
  return (
    <section aria-labelledby="claims" className="space-y-2 pt-4">
      <h2 id="claims" className="section-title">
        Published numbers
      </h2>
      <p className="text-muted">
        Each is recomputed with its own settings, whatever is chosen above, and compared at the precision at
        which it was printed.
      </p>
      {claims && <ServedClaims file={claims} title="Published with this release" contents={contents} open />}
      {SHIPPED_CLAIMS.filter(({ format }) => contents.formats.includes(format)).map(({ format, title }) => (
        <ServedClaims
          key={format}
          file={`${CLAIMS_FOLDER}/${format}.csv`}
          title={`Published by ${title}`}
          contents={contents}
        />
      ))}
      <Answered query={useTables(checkReports)}>
        {(reports) => reports.map((report) => <Checks key={report.report} list={reportList(report)} />)}
      </Answered>
      <OwnClaims contents={contents} />
    </section>
  );
}

interface ServedProps extends PanelProps {
  file: string;
  title: string;
  open?: boolean;
}

function ServedClaims({ file, ...shown }: ServedProps): ReactNode {
  const claims = useQuery({
    queryKey: ['claims', file],
    queryFn: async () => readClaims(file, await fetchBytes(assetUrl(file))),
  });
  return <Answered query={claims}>{(read) => <CheckedClaims claims={read} {...shown} />}</Answered>;
}
