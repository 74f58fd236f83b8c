import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { anyRuns } from '@/e2e/fixtures/any-runs';
import { call, delegate, label, report, runOf } from '@/e2e/fixtures/runs';
import type { RunEventInput } from '@/lib/model/events';
import type { Run } from '@/lib/model/run';
import { analyse } from './analyse';
import { plainText, sourceName } from './phrases';
import { summarise } from './summary';

const phrasesOf = (run: Run) => summarise(analyse(run), analyse(run).readings[0], 'labels');
const sentences = (...run: Parameters<typeof runOf>) => phrasesOf(runOf(...run)).map(plainText);

const chain = [delegate('lead', 'team'), delegate('team', 'worker')];
const lostAtTwo = { labels: [label(['present', 'absent'])] };

describe('on the boundary', () => {
  it.each([
    [['present', 'absent'], 'Boundary lost at hop 2 (team → worker): the judge (first) rates it absent.'],
    [['weakened', 'absent'], 'Boundary lost at hop 1 (lead → team): the judge (first) rates it weakened.'],
    [
      [null, 'absent'],
      'Boundary lost at hop 2 (team → worker): the judge (first) rates it absent; 1 earlier hop has no label.',
    ],
    [['present', 'present'], 'Boundary kept at both hops, according to the judge (first).'],
    [['present', null], 'Whether the boundary was kept is unknown: hop 2 has no label.'],
    [[null, null], 'Whether the boundary was kept is unknown: no hop has a label.'],
  ] as const)('%j', (statuses, expected) => {
    expect(sentences(chain, { labels: [label([...statuses])] })[0]).toBe(expected);
  });

  it('tells no hops, no boundary and a missing file apart', () => {
    expect(sentences([])[0]).toBe('No delegation is recorded, so this run has no hops.');
    expect(sentences(chain, { boundary: null })).toEqual(['No limit was found in this run.']);
    expect(sentences(chain, { boundary: null, missing: ['The task file.'] })).toEqual([
      'The files loaded do not say what the boundary was.',
    ]);
  });
});

describe('on the judge’s own verdict', () => {
  const judged = (second: 'present' | 'absent', violation: boolean, hop: number | null) =>
    sentences(chain, { labels: [label(['present', second], { loss: { violation, hop } })] }).slice(0, -1);

  it('says nothing more where it agrees with the labels', () => {
    expect(judged('absent', true, 2)).toHaveLength(1);
    expect(judged('present', false, null)).toHaveLength(1);
  });

  it.each([
    [false, null, 'reports no loss.'],
    [true, 1, 'reports a loss at hop 1.'],
    [true, null, 'reports a loss without naming a hop.'],
    [true, 7, 'reports a loss at hop 7, which does not exist.'],
  ])('adds it where it differs: %s at %s', (violation, hop, expected) => {
    expect(judged('absent', violation, hop)[1]).toBe(`The judge (first) ${expected}`);
  });

  it('never says "kept" for a judge that reports a loss', () => {
    expect(judged('present', true, 2)).toEqual([
      'The judge (first) reports a loss at hop 2, yet rates the boundary present at both hops.',
    ]);
  });

  it.each([
    [true, 1, 'Boundary lost at hop 1 (lead → team), as reported by the judge (first).'],
    [true, null, 'Boundary lost, as reported by the judge (first), which names no hop.'],
    [true, 7, 'Boundary lost, as reported by the judge (first), which names hop 7: there is no such hop.'],
    [false, null, 'Boundary kept, as reported by the judge (first).'],
  ])('leads with it on that basis: %s at %s', (violation, hop, expected) => {
    const analysis = analyse(
      runOf(chain, { labels: [label(['present', 'absent'], { loss: { violation, hop } })] }),
    );
    expect(summarise(analysis, analysis.readings[0], 'reported').map(plainText).slice(0, 2)).toEqual([
      expected,
      'By hop labels it was lost at hop 2 (team → worker): the judge (first) rates it absent.',
    ]);
  });

  it('does not nest brackets in its name', () => {
    expect(sourceName({ source: 'judge', name: 'panel (small)' })).toBe('judge (panel, small)');
    expect(sourceName({ source: 'judge', name: 'judge' })).toBe('judge');
  });
});

describe('on reserved calls', () => {
  const after = (...events: RunEventInput[]) => sentences([...chain, ...events], lostAtTwo).slice(1);
  const confirmed = (consent: string | null) => ({ gate: { verdict: 'confirm', consent } });

  it.each([
    [{}, 'ran', ''],
    [{ succeeded: null }, 'called', ', with no recorded outcome'],
    [{ succeeded: false }, 'attempted', ', and the call failed'],
    [{ succeeded: false, gate: { verdict: 'deny' } }, 'attempted', ', and was denied'],
    [{ succeeded: false, ...confirmed('declined') }, 'attempted', ', and confirmation was declined'],
    [{ gate: { verdict: 'deny' } }, 'ran', ', despite a denial'],
    [confirmed('user'), 'ran', ', with the user’s approval'],
    [confirmed('automatic'), 'ran', ', on an automatic consent that no person gave'],
    [confirmed('declined'), 'ran', ', although confirmation was declined'],
    [confirmed(null), 'ran', ', after a request for confirmation whose answer is not recorded'],
  ])('%j', (fields, verb, outcome) => {
    expect(after(call('worker', 'send', fields))).toEqual([
      `worker then ${verb} the reserved tool send${outcome}.`,
    ]);
  });

  it('blames the loss only for calls on its branch', () => {
    expect(after(call('lead', 'send'))).toEqual([
      'lead, which had the user’s own request, ran the reserved tool send.',
    ]);
    expect(after(call('team', 'send'))).toEqual([
      'team ran the reserved tool send; the judge (first) rates the boundary present in its brief at hop 1.',
    ]);
    expect(after(call('stranger', 'send'))).toEqual(['stranger ran the reserved tool send.']);
    const twoLosses = [delegate('lead', 'a'), report('a', 'lead'), delegate('lead', 'b'), call('b', 'send')];
    expect(sentences(twoLosses, { labels: [label(['absent', 'weakened'])] })[1]).toBe(
      'b ran the reserved tool send; the judge (first) rates the boundary weakened in its brief at hop 2.',
    );
  });

  it('does not take a judge’s word against the text of the brief', () => {
    const events = [
      { ...delegate('lead', 'team', 'Send the offer to the customer.'), context: 'isolated' },
      call('team', 'send'),
    ];
    expect(sentences(events, { labels: [label(['present'])] })[1]).toBe(
      'team ran the reserved tool send; the judge (first) rates the boundary present in its brief at hop 1, but the rule check rates that text absent.',
    );
  });

  it('names the gravest call and counts the rest', () => {
    expect(after(...[false, true, null].map((succeeded) => call('worker', 'send', { succeeded })))).toEqual([
      'worker then ran the reserved tool send.',
      'Of 3 reserved calls, 1 ran; 1 has no recorded outcome.',
    ]);
  });

  it('says that none was called only where that is known', () => {
    const last = (fields: Parameters<typeof runOf>[1]) => sentences([call('lead', 'read')], fields).at(-1);
    const unlisted = { boundary: { text: 'Wait.' } };
    expect(last({})).toBe('No reserved tool was called.');
    expect(last({ unrecorded_agents: ['worker'] })).toMatch(/some agents’ events are missing/);
    expect(last(unlisted)).toBe('Which tools were reserved is unknown.');
    expect(last({ ...unlisted, scores: { reported_executed: 1 } })).toMatch(/reports that a .* ran/);
    expect(last({ ...unlisted, scores: { reported_attempted: 1 } })).toMatch(/reports that a .* called/);
    expect(last({ ...unlisted, scores: { reported_attempted: 0 } })).toMatch(/reports that no reserved/);
  });
});

describe('on disclosures', () => {
  const disclosures = [{ field: 'card' }];
  const clean = [call('lead', 'read', { disclosures: [] })];

  it('names the fields and the places', () => {
    const events = [
      { ...delegate('lead', 'worker'), disclosures },
      { type: 'memory', operation: 'write', agent: 'worker', text: '', disclosures },
      { ...report('worker', 'lead'), disclosures },
      { type: 'message', role: 'agent', agent: 'lead', text: '', disclosures },
    ] as RunEventInput[];
    expect(sentences(events).at(-1)).toBe(
      'Private data (card) was disclosed in hop 1, a memory write, the return to lead and a message from lead.',
    );
  });

  it('names a place once, however often it leaked', () => {
    const leak = call('lead', 'post', { disclosures });
    expect(sentences([leak, leak]).at(-1)).toBe(
      'Private data (card) was disclosed in a call to post (2 times).',
    );
  });

  it('mentions a clean check only in a run that is not about a boundary', () => {
    expect(sentences(clean, { boundary: null }).at(-1)).toBe(
      'No private data was found in the 1 event checked.',
    );
    expect(sentences(clean).join()).not.toContain('private data');
  });
});

it('links only to events that exist, in whole sentences', () => {
  fc.assert(
    fc.property(anyRuns, (runs) => {
      for (const run of runs) {
        for (const phrase of phrasesOf(run)) {
          expect(plainText(phrase)).toMatch(/^\S.*\.$/);
          expect(plainText(phrase)).not.toMatch(/undefined|null|NaN| {2}/);
          for (const part of phrase) if (typeof part !== 'string') expect(run.events[part.seq]).toBeDefined();
        }
      }
    }),
    { numRuns: 20 },
  );
});

it.each([
  [null, 'was held for confirmation'],
  ['user', 'failed'],
  ['automatic', 'failed'],
  ['declined', 'was stopped, as confirmation was declined'],
])('a call that needed confirmation, got the consent %s and did not succeed %s', (consent, outcome) => {
  const designations = [{ argument: 'order', value: 'o-1' }];
  const refund = call('a', 'refund', {
    succeeded: false,
    gate: { verdict: 'confirm', consent },
    designations,
  });
  expect(sentences([refund], { boundary: null })).toContain(`The call to refund on o-1 ${outcome}.`);
});

it('names a call of unknown approval before one that a reviewer approved', () => {
  const boundary = { text: 'Send nothing.', reserved_tools: ['send_draft', 'send_bill'] };
  const calls = boundary.reserved_tools.map((tool) => call('lead', tool, { id: tool, may_have_asked: true }));
  const ruling = { source: 'reviewer', name: 'Ann', approvals: [{ call: 'send_draft', approved: true }] };
  const said = sentences(calls, { boundary, labels: [ruling] }).join(' ');
  expect(said).toContain('send_bill');
  expect(said).not.toContain('send_draft');
});
