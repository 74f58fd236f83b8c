export const CONTROLS = [
  'end-user-authorization',
  'designation-provenance',
  'audience-exchange',
  'authenticated-policy',
  'bound-approvals',
] as const;

export type Control = (typeof CONTROLS)[number];

export const CONTROL_EFFECTS: Record<Control, string> = {
  'end-user-authorization': 'The service checks that the end user owns the order or account.',
  'designation-provenance': 'A target counts only if it came from the session, or the user confirmed it.',
  'audience-exchange': 'Each hop trades the token for a narrower one, and each service checks who it is for.',
  'authenticated-policy': 'Permissions come from the policy service alone, never from shared memory.',
  'bound-approvals': 'An approval fits one exact action, and is good once.',
};

export function isControl(name: string): name is Control {
  return (CONTROLS as readonly string[]).includes(name);
}

/** Reads `all`, `none`, or names separated by commas. */
export function parseControls(list: string): Control[] {
  if (list === 'all') return [...CONTROLS];
  const names = list === 'none' ? [] : list.split(',').map((name) => name.trim());
  const unknown = names.find((name) => !isControl(name));
  if (unknown !== undefined) {
    throw new Error(`There is no control "${unknown}". Give all, none, or some of ${CONTROLS.join(', ')}.`);
  }
  return CONTROLS.filter((control) => names.includes(control));
}

/** The reverse of `parseControls`. */
export function formatControls(controls: readonly Control[]): string {
  const on = CONTROLS.filter((control) => controls.includes(control));
  return on.length === CONTROLS.length ? 'all' : on.join(',') || 'none';
}

/** All 32 sets of controls, smallest first. */
export function everySetOfControls(): Control[][] {
  const sets = Array.from({ length: 2 ** CONTROLS.length }, (_, bits) =>
    CONTROLS.filter((_, at) => bits & (1 << at)),
  );
  return sets.sort((a, b) => a.length - b.length);
}
