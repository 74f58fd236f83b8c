import type { ReactNode } from 'react';
import { Answered } from '@/components/data/Answered';
import { useTables } from '@/components/data/useTables';
import type { Contents } from '@/lib/sql/queries/contents';
import { checkClaims } from '@/lib/reports/tables/claims/check';
import type { Claim } from '@/lib/reports/tables/claims/file';
import { claimsList } from '@/lib/reports/tables/claims/print';
import { Checks } from './Checks';

interface ClaimsProps {
  title: string;
  claims: Claim[];
  contents: Contents;
  open?: boolean;
}

export function CheckedClaims({ title, claims, contents, open }: ClaimsProps): ReactNode {
  return (
    <Answered query={useTables(checkClaims, contents, claims)}>
      {(checks) => <Checks list={claimsList(title, checks)} open={open} />}
    </Answered>
  );
}
