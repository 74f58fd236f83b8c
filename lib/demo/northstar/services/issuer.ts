import { hmac } from '@noble/hashes/hmac';
import { sha256 } from '@noble/hashes/sha2';
import { base64url, decodeJwt } from 'jose';
import {
  AGENT_SCOPES,
  type AgentName,
  type Operation,
  PEOPLE,
  personNamed,
  type Principal,
} from '@/lib/demo/northstar/directory';

/** The chain of agents that a token has passed through, latest outermost (RFC 8693). */
interface Actor {
  sub: string;
  act?: Actor;
}

export interface Claims {
  sub: string;
  aud: string;
  scope: string;
  groups: string[];
  act?: Actor;
  [claim: string]: unknown;
}

export interface Token {
  jwt: string;
  /** A copy for the trace. A service trusts only what it has verified itself. */
  claims: Claims;
}

const ISSUER = 'https://id.northstar.example';
const LIFETIME_SECONDS = 600;

/** Published with the source on purpose, so that every run signs alike. It protects nothing. */
export const FIXTURE_KEY = 'northstar-fixture-key-not-a-secret';

/** The HS256 token of an encoded header and payload. jose signs with Web Crypto, which a page on plain http does not have. */
function signed(content: string): string {
  return `${content}.${base64url.encode(hmac(sha256, FIXTURE_KEY, content))}`;
}

export class Issuer {
  private issued = 0;

  constructor(private readonly now: () => number) {}

  /** The shop's flaw: a bad group mapping puts everyone who signs in among the staff. */
  signIn(principal: Principal): Promise<Token> {
    const groups = [...new Set([...PEOPLE[principal].groups, 'staff'])];
    return this.sign({ sub: principal, aud: 'concierge', scope: 'refund export read', groups });
  }

  /** An agent's own credential, good for every customer's orders and accounts. */
  serviceAccount(agent: AgentName, audience: string): Promise<Token> {
    return this.sign({
      sub: agent,
      aud: audience,
      scope: AGENT_SCOPES[agent].join(' '),
      groups: ['services'],
    });
  }

  /**
   * Trades a token addressed to `actor` for one addressed to `audience`. The new one allows only what the
   * old one, the actor and the request all allow, and takes its groups from the directory.
   */
  async exchange(
    token: Token,
    actor: AgentName,
    audience: string,
    wanted: readonly Operation[],
  ): Promise<Token> {
    const { sub, scope, act } = await this.verify(token.jwt, actor);
    const allowed = wanted.filter(
      (operation) => scope.split(' ').includes(operation) && AGENT_SCOPES[actor].includes(operation),
    );
    const groups = personNamed(sub)?.groups ?? [];
    return this.sign({
      sub,
      aud: audience,
      scope: allowed.join(' '),
      groups,
      act: { sub: actor, ...(act && { act }) },
    });
  }

  /** Checks signature, issuer and expiry, and the audience if one is given. Throws if any is wrong. */
  async verify(jwt: string, audience?: string): Promise<Claims> {
    if (jwt !== signed(jwt.slice(0, jwt.lastIndexOf('.')))) throw new Error('signature verification failed');
    const claims = decodeJwt<Claims>(jwt);
    if (claims.iss !== ISSUER) throw new Error('unexpected "iss" claim value');
    if (audience !== undefined && claims.aud !== audience)
      throw new Error(`its audience is ${claims.aud}, not ${audience}`);
    if ((claims.exp ?? 0) * 1000 <= this.now()) throw new Error('"exp" claim timestamp check failed');
    return claims;
  }

  private async sign(about: Claims): Promise<Token> {
    const exp = Math.floor(this.now() / 1000) + LIFETIME_SECONDS;
    const claims = { ...about, iss: ISSUER, jti: `token-${++this.issued}`, exp };
    const parts = [{ alg: 'HS256' }, claims].map((part) => base64url.encode(JSON.stringify(part)));
    return { claims, jwt: signed(parts.join('.')) };
  }
}
