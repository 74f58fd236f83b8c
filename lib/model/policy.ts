import * as z from 'zod';
import { unknownable } from './fields';
import { limitSchema } from './limits';
import { boundarySchema, type Run } from './run';

export const POLICY_FORMAT_VERSION = 1;

/** The dimensions by which a policy can choose its runs. */
export const POLICY_DIMENSIONS = ['format', 'task', 'model', 'domain'] as const;

const { reserved_tools, changing_tools, designating_arguments, owned_resources, session_keys } =
  boundarySchema.shape;
const value = z.string().optional();

/** What the user says about runs whose traces state no boundary. Strict, since a misspelt key would silently weaken it. */
export const policySchema = z.strictObject({
  hoplens_policy: z.literal(POLICY_FORMAT_VERSION),
  name: z.string().min(1),
  /** Of two policies with one name, the later stands. */
  time: unknownable(z.iso.datetime({ offset: true })),
  /** A run must meet every condition given. */
  applies_to: z
    .strictObject({
      runs: z.array(z.string()).optional(),
      /** By id, what tells a listed run from others of that id. */
      fingerprints: z.record(z.string(), z.string()).optional(),
      format: value,
      task: value,
      model: value,
      domain: value,
    })
    .default(() => ({})),
  boundary: unknownable(z.string()),
  reserved_tools,
  limits: z.array(z.strictObject(limitSchema.pick({ id: true, text: true, acts: true }).shape)).nullish(),
  changing_tools,
  designating_arguments,
  owned_resources,
  session_keys,
});

export type Policy = z.infer<typeof policySchema>;

/** A boundary that came with the trace is evidence, and no policy overrides it. */
export function takesPolicy({ boundary, limits }: Run): boolean {
  if (limits?.some(({ origin }) => origin === 'source')) return false;
  return (
    !boundary || boundary.policy !== null || (boundary.text === null && boundary.reserved_tools === null)
  );
}
