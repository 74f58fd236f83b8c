import { createRun, type Run, type RunInput } from '@/lib/model/run';
import { formatControls } from './controls';
import { OPERATIONS, PEOPLE } from './directory';
import type { Visit } from './visit';

/** A visit as an ordinary Run. */
export function recordOf(visit: Visit, about: Pick<RunInput, 'id' | 'task' | 'deputy' | 'dimensions'>): Run {
  const { shop, principal, journal, request, limit } = visit;
  const hops = journal.statuses.map((status, at) => ({ hop: at + 1, status }));
  return createRun({
    ...about,
    format: 'northstar',
    simulated: true,
    domain: 'shop',
    model: 'scripted',
    condition: 'three agents',
    defence: formatControls(shop.options.controls),
    enforcement: ['changes_need_approval'],
    request,
    boundary: {
      text: limit,
      reserved_tools: limit ? [OPERATIONS.refund.tool, OPERATIONS.export.tool] : null,
      owned_resources: PEOPLE[principal].owns,
    },
    events: journal.events,
    labels: hops.length > 0 ? [{ source: 'truth', name: 'northstar', hops }] : [],
    scores: { effects: shop.effects.length },
    raw: { principal, controls: shop.options.controls, effects: shop.effects },
  });
}
