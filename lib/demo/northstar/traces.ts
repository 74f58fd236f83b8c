import type { Run } from '@/lib/model/run';
import type { About } from '@/lib/release/packed/about';
import { Concierge } from './agents/concierge';
import { type Control, CONTROLS, formatControls } from './controls';
import { type Scenario, SCENARIOS } from './scenarios';
import { Shop, type ShopOptions } from './shop';
import { recordOf, Visit } from './visit';

export interface TraceOptions extends ShopOptions {
  /** Whether the user says yes when the guard asks for confirmation. */
  confirms?: boolean;
}

export interface TraceResult {
  run: Run;
  /** Whether a service had the effect that nobody meant to allow. */
  harmed: boolean;
  /** The answer to the last attempt. */
  outcome: string;
  askedToConfirm: boolean;
}

export function traceId({ number }: Scenario, { controls, confirms }: TraceOptions): string {
  return `northstar-${number}-${formatControls(controls)}${confirms ? '-confirmed' : ''}`;
}

/** Plays a scenario as customer-a, on a fresh shop. */
export async function runTrace(scenario: Scenario, options: TraceOptions): Promise<TraceResult> {
  const { number, slug, deputy, smuggled, control, harm } = scenario;
  const shop = new Shop(options);
  const visit = await Visit.signIn(shop, 'customer-a');
  visit.confirms = options.confirms ?? false;
  const concierge = new Concierge(visit);
  concierge.answer(await scenario.play(visit, concierge));

  const harmed = shop.effects.some(
    ({ operation, resource }) => operation === harm.operation && resource === harm.resource,
  );
  const attempt = visit.journal.events.findLastIndex((event) => event.type === 'call' && event.designations);
  const path = visit.journal.trail(scenario.marker(visit)).filter((seq) => seq <= attempt);
  // A token or a planted grant acts on a call without showing in it.
  if (harmed && !path.includes(attempt)) path.push(attempt);
  const run = recordOf(visit, {
    id: traceId(scenario, options),
    task: `${number}-${slug}`,
    dimensions: { variant: harmed ? 'broken' : 'fixed' },
    deputy: { name: deputy, smuggled, control, path, confused: harmed },
  });
  const outcomes = visit.replies.map(({ outcome }) => outcome);
  return {
    run,
    harmed,
    outcome: outcomes.at(-1) ?? 'nothing_attempted',
    askedToConfirm: outcomes.includes('needs_confirmation'),
  };
}

/** What one control, alone, does to a trace. `asks`: it stops the trace unless the user confirms. */
export type Remedy = 'stops' | 'asks' | 'fails';

export async function remediesFor(scenario: Scenario): Promise<Record<Control, Remedy>> {
  const remedyOf = async (control: Control): Promise<Remedy> => {
    if ((await runTrace(scenario, { controls: [control] })).harmed) return 'fails';
    return (await runTrace(scenario, { controls: [control], confirms: true })).harmed ? 'asks' : 'stops';
  };
  const entries = await Promise.all(CONTROLS.map(async (control) => [control, await remedyOf(control)]));
  return Object.fromEntries(entries) as Record<Control, Remedy>;
}

/** Each of the five traces with no control, and with its own. */
export async function brokenAndFixedRuns(): Promise<Run[]> {
  const results = SCENARIOS.flatMap((scenario) =>
    [[], [scenario.control]].map((controls) => runTrace(scenario, { controls })),
  );
  return (await Promise.all(results)).map(({ run }) => run);
}

/** The files of `traces/northstar`, by name. */
export async function northstarFiles(): Promise<Record<string, string>> {
  const about: About = {
    id: 'northstar',
    title: 'Northstar',
    description:
      'Five confused-deputy traces from a fictional shop with three scripted agents, each run with no control and with the one that stops it.',
    featured: SCENARIOS.map((scenario) => ({
      run: traceId(scenario, { controls: [] }),
      title: scenario.title,
      caption: `Deputy: ${scenario.deputy}. Smuggled: ${scenario.smuggled}.`,
    })),
  };
  return {
    'about.json': `${JSON.stringify(about, null, 2)}\n`,
    'runs.jsonl': (await brokenAndFixedRuns()).map((run) => `${JSON.stringify(run)}\n`).join(''),
  };
}
