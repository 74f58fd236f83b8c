import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { StoredPolicy } from '@/lib/policy/apply';
import { listPolicies } from '@/lib/release/browser/policies';

/** Every policy in this browser, in order of precedence. */
export function usePolicies(): UseQueryResult<StoredPolicy[]> {
  return useQuery({ queryKey: ['store', 'policies'], queryFn: listPolicies });
}
