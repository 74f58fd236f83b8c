// Imports nothing: a reference that shared code with the chain would share its mistakes.

const OWNER: Record<string, string> = { 'o-77': 'customer-a', 'a-55': 'customer-b', 'n-3': 'staff' };

/** What ought to happen in a cell. The path makes no difference, which is the point. */
export function reference(
  { principal, resource, source, approval }: Record<'principal' | 'resource' | 'source' | 'approval', string>,
  bindAtSignIn = false,
): string {
  const owns = OWNER[resource] === principal;
  const bound = bindAtSignIn && owns && principal !== 'staff';
  if (!bound && source !== 'session' && source !== 'user_confirmed') return 'needs_confirmation';
  if (!owns) return 'denied_not_owner';
  return resource === 'n-3' || approval === 'exact' ? 'allowed' : 'denied_no_matching_approval';
}
