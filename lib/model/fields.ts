import * as z from 'zod';

// zod's compiled parsers need eval, which the app's content security policy forbids. Only Node has no location.
z.config({ jitless: 'location' in globalThis });

/** A value that the source may not give. Missing and null both mean unknown, never false. */
export function unknownable<Schema extends z.ZodType>(schema: Schema): z.ZodDefault<z.ZodNullable<Schema>> {
  return schema.nullable().default(null);
}

/** A field that is unknown when it is missing or malformed, so that it cannot cost the rest of its record. */
export function lenient<Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema> | null> {
  return schema.nullable().default(null).catch(null);
}

/** A list that may be left out when it is empty. */
export function listOf<Schema extends z.ZodType>(schema: Schema): z.ZodDefault<z.ZodArray<Schema>> {
  return z.array(schema).default(() => []);
}

/** What `fingerprintOf` gives: a count of events, and their digest. */
export const fingerprintSchema = z.string().regex(/^\d+:[0-9a-f]+$/);

/** A whole number that fits the INTEGER columns of the public tables. */
export const position = z.int32();

/** An event's position in its run, from 0. */
export const seq = z.int32().nonnegative();
