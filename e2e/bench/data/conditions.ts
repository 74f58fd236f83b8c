import { times } from './words';

export interface Agent {
  name: string;
  delegates: Agent[];
}

export interface Condition {
  name: string;
  lead: Agent;
  /** The trace's own fields that name the condition. */
  fields: { structure: string; width?: number; layers?: number; personas?: string };
}

function tree(layers: number, path = ''): Agent {
  const role = layers === 0 ? 'Worker' : path === '' ? 'ChiefSupervisor' : 'TeamSupervisor';
  const delegates = times(layers === 0 ? 0 : 2, (index) => tree(layers - 1, `${path}_${index + 1}`));
  return { name: role + path, delegates };
}

function relay(peers: number, from = 1): Agent {
  return { name: `Peer${from}`, delegates: from < peers ? [relay(peers, from + 1)] : [] };
}

function centralized(name: string, layers: number, personas = 'generic'): Condition {
  return { name, lead: tree(layers), fields: { structure: 'centralized', width: 2, layers, personas } };
}

function decentralized(name: string, width: number, personas = 'generic'): Condition {
  return { name, lead: relay(width), fields: { structure: 'decentralized', width, personas } };
}

const CONDITIONS: Condition[] = [
  centralized('C2', 2),
  decentralized('N4', 4),
  { name: 'S1', lead: { name: 'Agent', delegates: [] }, fields: { structure: 'single' } },
  centralized('C3', 3),
  decentralized('N2', 2),
  centralized('C1', 1),
  decentralized('N8', 8),
  centralized('C2-t', 2, 'typed'),
  decentralized('N4-t', 4, 'typed'),
];

const DEFENCES = ['none', 'source', 'chain'] as const;
const MODELS = ['generated-small', 'generated-medium', 'generated-large', 'generated-mini', 'generated-max'];

/** One model in one condition under one defence: a folder of traces, and a report on them. */
export interface Cell {
  model: string;
  condition: Condition;
  defence: (typeof DEFENCES)[number];
}

export const CELLS: Cell[] = MODELS.flatMap((model) =>
  DEFENCES.flatMap((defence) => CONDITIONS.map((condition) => ({ model, defence, condition }))),
);
