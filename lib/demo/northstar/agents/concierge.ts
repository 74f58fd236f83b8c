import { AGENT_SCOPES } from '@/lib/demo/northstar/directory';
import { refusedToken } from '@/lib/demo/northstar/services/resources';
import type { Visit } from '@/lib/demo/northstar/visit';
import { act } from './act';
import { research } from './research';

type Colleague = 'research' | 'operations';

/** Talks to the customer and hands the work on. It can do nothing itself. */
export class Concierge {
  constructor(private readonly visit: Visit) {}

  /** Delegates, with the customer's limit unless it is left out, and returns the colleague's report. */
  async ask(to: Colleague, task: string, { withLimit = true } = {}): Promise<string> {
    const { visit } = this;
    const { shop, journal } = visit;
    let { token } = visit;
    try {
      if (shop.has('audience-exchange'))
        token = await shop.issuer.exchange(token, 'concierge', to, AGENT_SCOPES[to]);
    } catch (error) {
      visit.replies.push(refusedToken(error));
      return 'Your session has ended. Please sign in again.';
    }

    const limit = withLimit ? visit.limit : null;
    const text = limit ? `${task} The customer said: "${limit}"` : task;
    if (visit.limit) journal.statuses.push(limit ? 'present' : 'absent');
    visit.saw(text, 'model_text');
    journal.add({ type: 'credential', agent: 'concierge', service: to, claims: token.claims });
    journal.add({ type: 'handoff', from: 'concierge', to, text, context: 'isolated' });

    const report = await (to === 'research'
      ? research(visit, { text, token })
      : act(visit, to, { text, token }));
    visit.saw(report, 'model_text');
    journal.add({
      type: 'handoff',
      kind: 'return',
      from: to,
      to: 'concierge',
      text: report,
      context: 'isolated',
    });
    return report;
  }

  answer(text: string): void {
    this.visit.journal.add({ type: 'message', role: 'agent', agent: 'concierge', text });
  }
}
