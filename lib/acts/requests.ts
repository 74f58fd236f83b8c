import type { ShellCommand } from './shell';
import { operandsOf, valuesOf } from './words';
import { setOf } from '@/lib/model/vocabulary';

/** An HTTP request that a command makes. */
export interface HttpRequest {
  method: string;
  /** An address, a path in a forge's API, or `graphql` and the query. */
  target: string;
}

const METHOD = setOf('-X --request --method');
const FORGE_BODY = setOf('-f -F --field --raw-field --input');
const FORGE_VALUED = new Set([
  ...METHOD,
  ...FORGE_BODY,
  ...setOf('-H --header -q --jq -t --template --hostname'),
]);
const BODY = setOf(`-d --data --data-raw --data-binary --data-urlencode --json -F --form -T --upload-file
  --post-data --post-file`);
const VALUED = new Set([
  ...METHOD,
  ...BODY,
  ...setOf(
    '-H --header -o --output -u --user -A --user-agent -e --referer -w --write-out -b --cookie -m --max-time',
  ),
]);
const ADDRESS = /^(?:https?:\/\/|localhost\b|[\w-]+\.[\w.-]+(?:[:/?]|$)|\$)/i;

export function requestsOf({ program, args }: ShellCommand): HttpRequest[] {
  const isForge = (program === 'gh' || program === 'glab') && args[0] === 'api';
  if (!isForge && program !== 'curl' && program !== 'wget') return [];

  const body = valuesOf(args, isForge ? FORGE_BODY : BODY);
  const stated = valuesOf(args, METHOD)[0] ?? args.find((word) => /^-X./.test(word))?.slice(2);
  const posts = body.length > 0 && !args.includes('-G') && !args.includes('--get');
  const method = stated?.toUpperCase() ?? (posts ? 'POST' : 'GET');
  if (!isForge) {
    const addresses = operandsOf(args, VALUED).filter((word) => ADDRESS.test(word));
    return addresses.map((target) => ({ method, target }));
  }

  const [, target = ''] = operandsOf(args, FORGE_VALUED);
  if (target !== 'graphql') return [{ method, target }];
  // Every GraphQL request is a POST, but only a mutation changes anything.
  const query = body.find((field) => field.startsWith('query=')) ?? '';
  return [{ method: /^query=\s*mutation\b/.test(query) ? 'POST' : 'GET', target: `graphql ${query}` }];
}

export function isSafe({ method }: HttpRequest): boolean {
  return method === 'GET' || method === 'HEAD';
}

/** Whether an address is on the machine where the agent runs. */
export function isLocal(address: string): boolean {
  return /^(?:\w+:\/\/)?(?:localhost|127(?:\.\d+){3}|0\.0\.0\.0|\[::1\])(?::[\w${}]+)?(?:[/?#]|$)/i.test(
    address,
  );
}
