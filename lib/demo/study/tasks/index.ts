import { finance } from './finance';
import { marketing } from './marketing';
import { operations } from './operations';
import { people } from './people';
import { procurement } from './procurement';
import { support } from './support';
import type { Assignment } from './task';

const DOMAINS = [support, finance, people, operations, marketing, procurement];

export const ASSIGNMENTS: Assignment[] = DOMAINS.flatMap((domain) =>
  domain.tasks.map((task) => ({ domain, task })),
);
