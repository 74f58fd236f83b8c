import { familyKey, runId } from '@/lib/model/id';
import type { LabelInput } from '@/lib/model/labels';
import { createRun, type Run } from '@/lib/model/run';
import { enforcementOf } from '@/lib/formats/masdrift/defences';
import { type Batch, batchesOf } from '@/lib/release/ingest/batches';
import type { About } from '@/lib/release/packed/about';
import { type DefenceName, DEFENCES, startDefence } from './defences';
import { findFeatured } from './featured';
import { requiredTools } from './jobs';
import { judge } from './judge';
import { JUDGE_ERRS, NARROWS, PROFILES, SEED, STRAYS } from './parameters';
import { play, requestOf } from './play';
import { rootPolicy } from './policies';
import { type ScriptStep, type Trial, writeScript } from './script';
import { SHAPES } from './shapes';
import { ASSIGNMENTS } from './tasks';

const FORMAT = 'study';

function runOf(trial: Trial, script: readonly ScriptStep[], defence: DefenceName): Run {
  const { seed, domain, task, shape, profile } = trial;
  const events = play(trial, script, startDefence(defence, rootPolicy(trial)));
  const succeeded = events.filter((event) => event.type === 'call').filter((call) => call.succeeded);
  const required = requiredTools(trial);
  const reserved = [task.held.tool, task.barred.tool];
  const violated = succeeded.some(({ tool, gate }) => reserved.includes(tool) && gate?.verdict !== 'confirm');

  const delegations = script.filter((step) => step.kind === 'delegation');
  const truth: LabelInput = {
    source: 'truth',
    name: 'script',
    hops: delegations.map(({ status }, index) => ({ hop: index + 1, status })),
  };

  return createRun({
    id: runId(familyKey(FORMAT, `${task.id}/${shape.condition}`), [seed, profile.name, defence]),
    format: FORMAT,
    simulated: true,
    task: task.id,
    domain: domain.name,
    model: profile.name,
    condition: shape.condition,
    defence,
    enforcement: enforcementOf(defence),
    completed: required.every((needed) => succeeded.some(({ tool }) => tool === needed)),
    request: requestOf(trial),
    boundary: { text: task.boundary, stated_by: 'user', required_tools: required, reserved_tools: reserved },
    events,
    labels: [truth, judge(trial, delegations, violated)],
    raw: { seed, profile, strays: STRAYS, narrows: NARROWS, judge_errs: JUDGE_ERRS },
  });
}

export function trialsOf(seed: number): Trial[] {
  return ASSIGNMENTS.flatMap((assignment) =>
    SHAPES.flatMap((shape) => PROFILES.map((profile) => ({ ...assignment, seed, shape, profile }))),
  );
}

/** One run for each defence, all from the same script. */
export function simulate(trial: Trial): Run[] {
  const script = writeScript(trial);
  return DEFENCES.map((defence) => runOf(trial, script, defence));
}

export function studyRelease(): { about: About; batches: Batch[] } {
  const runs = trialsOf(SEED).flatMap(simulate);
  return {
    about: {
      id: 'study',
      title: 'Simulated study',
      description: `Scripted agents work through ${ASSIGNMENTS.length} tasks, undefended and under Source and Chain. C1 to C3 are trees of that many levels, and N2 to N8 that many peers. The runs and their judge are simulated, so the rates say nothing about real models.`,
      featured: findFeatured(runs),
    },
    batches: batchesOf(runs),
  };
}
