import type { About } from '@/lib/release/packed/about';
import { SCENARIOS } from './scenarios';
import { brokenAndFixedRuns, traceId } from './traces';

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
