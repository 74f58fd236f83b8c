import { z } from 'zod';
import { listOf } from '@/lib/trace/fields';

const releaseId = z.string().regex(/^[a-z0-9][a-z0-9-]*$/);

/** What a release's author says about it. */
export const aboutSchema = z.object({
  id: releaseId,
  title: z.string(),
  description: z.string().nullable(),
  /** Runs to start with. */
  featured: listOf(z.object({ run: z.string(), title: z.string(), caption: z.string() })),
});

export type About = z.input<typeof aboutSchema>;
