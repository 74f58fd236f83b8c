import * as z from 'zod';
import { runSchema } from './run';

/** The JSON Schema of what a producer writes, so a field with a default is optional. */
export function runJsonSchema(): z.core.JSONSchema.BaseSchema {
  return z.toJSONSchema(runSchema, { io: 'input' });
}
