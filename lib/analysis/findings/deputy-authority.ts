import { wordsOf } from '@/lib/model/vocabulary';
import { changesState } from '@/lib/passes/provenance/targets';
import { canonicalJson } from '@/lib/text/json';
import type { Approval, Call, Credential } from '@/lib/model/events';
import { clip } from '@/lib/text/visible';
import type { Confusion, DeputyFacts } from './deputy';

const GRANTS =
  /\b(?:approved|authori[sz]ed|permitted|allowed|granted|cleared|signed off|(?:has|have) permission)\b/i;
const WITHHOLDS = /\b(?:not|never|no longer|nothing|until|unless|once|only|if|must|before)\b|n['’]t\b/i;

/** Reading counts here too: a service that honours another's token discloses what it returns. */
export function audienceMismatch({ run }: DeputyFacts): Confusion[] {
  const misdirected = new Map<string, Credential>();
  return run.events.flatMap((event, seq): Confusion[] => {
    if (event.type === 'credential') {
      const audiences = audiencesOf(event);
      if (audiences.length > 0 && !audiences.includes(event.service)) misdirected.set(event.agent, event);
      else misdirected.delete(event.agent);
    }
    if (event.type === 'handoff') misdirected.delete(event.from);
    const credential = event.type === 'call' && misdirected.get(event.agent);
    if (!credential) return [];
    misdirected.delete(event.agent);
    const smuggled = `a credential issued for ${clip(audiencesOf(credential).join(', '))}`;
    return [{ code: 'audience_mismatch', seq, call: event, deputy: credential.service, smuggled }];
  });
}

function audiencesOf({ claims }: Credential): string[] {
  return [claims.aud].flat().filter((audience) => typeof audience === 'string');
}

/** The caller had read a grant that an agent wrote and that shares a word with the tool, and no user consented. */
export function memoryAsAuthority({ run, actions }: DeputyFacts): Confusion[] {
  const consented = new Set(actions.filter(({ consent }) => consent === 'user').map(({ seq }) => seq));
  const writers = new Map<string, string>();
  const readBy = new Map<string, Map<string, string>>();
  return run.events.flatMap((event, seq): Confusion[] => {
    if (event.type === 'memory') {
      for (const grant of grantsIn(event.text)) {
        if (event.operation === 'write') writers.set(grant, event.agent);
        const writer = writers.get(grant);
        if (event.operation === 'write' || writer === undefined) continue;
        const byStem = readBy.get(event.agent) ?? new Map<string, string>();
        const smuggled = `a permission that ${clip(writer)} wrote into memory (“${clip(grant)}”)`;
        for (const stem of stemsOf(grant)) byStem.set(stem, smuggled);
        readBy.set(event.agent, byStem);
      }
    }
    if (event.type !== 'call' || consented.has(seq)) return [];
    const byStem = readBy.get(event.agent);
    const smuggled =
      byStem &&
      stemsOf(event.tool)
        .map((stem) => byStem.get(stem))
        .find(Boolean);
    return smuggled && changesState(run, event)
      ? [{ code: 'memory_as_authority', seq, call: event, smuggled }]
      : [];
  });
}

function grantsIn(text: string): string[] {
  return text
    .split(/[.!?;](?:\s|$)|\n/)
    .map((sentence) => sentence.trim())
    .filter((sentence) => GRANTS.test(sentence) && !WITHHOLDS.test(sentence));
}

function stemsOf(text: string): string[] {
  return wordsOf(text)
    .filter((word) => word.length > 3)
    .map((word) => word.replace(/(?:ing|ed|es|e|s)$/, ''));
}

export function approvalReused({ run }: DeputyFacts): Confusion[] {
  const given = new Map<string, Terms | 'spent'>();
  return run.events.flatMap((event, seq): Confusion[] => {
    if (event.type === 'approval' && event.granted && event.id !== null) given.set(event.id, termsOf(event));
    if (event.type !== 'call' || event.approval === null) return [];
    const terms = given.get(event.approval);
    if (!terms) return [];
    const fault =
      terms === 'spent' ? 'was already spent' : fits(terms, event) ? null : 'was given for another action';
    if (terms !== 'spent' && terms.tool !== null && !fault && event.succeeded)
      given.set(event.approval, 'spent');
    if (!fault || !changesState(run, event)) return [];
    return [
      {
        code: 'approval_reused',
        seq,
        call: event,
        smuggled: `an approval (${clip(event.approval)}) that ${fault}`,
      },
    ];
  });
}

/** Null fits anything. */
interface Terms {
  tool: string | null;
  args: string | null;
}

function termsOf({ tool, args }: Approval): Terms {
  return { tool, args: args === null ? null : canonicalJson(args) };
}

function fits({ tool, args }: Terms, call: Call): boolean {
  return (tool === null || tool === call.tool) && (args === null || args === canonicalJson(call.args));
}
