import * as z from 'zod';

type Fill = (value: unknown) => unknown;

/** Gives what `schema.parse` gives for a valid input, at a fraction of the cost, since it checks nothing. */
export function defaultsFiller<Schema extends z.ZodType>(
  schema: Schema,
): (input: z.input<Schema>) => z.output<Schema> {
  return fillerOf(schema) as (input: z.input<Schema>) => z.output<Schema>;
}

const asGiven: Fill = (value) => value;

function fillerOf(schema: z.core.$ZodType): Fill {
  if (schema instanceof z.ZodDefault) {
    const { def } = schema;
    const fill = fillerOf(def.innerType);
    return (value) => (value === undefined ? def.defaultValue : fill(value));
  }
  if (schema instanceof z.ZodNullable || schema instanceof z.ZodOptional) {
    const fill = fillerOf(schema.unwrap());
    return fill === asGiven ? fill : (value) => value && fill(value);
  }
  if (schema instanceof z.ZodArray) {
    const fill = fillerOf(schema.element);
    return (items) => (items as unknown[]).map(fill);
  }
  if (schema instanceof z.ZodDiscriminatedUnion) {
    const { discriminator, options } = schema.def;
    const fills = new Map<unknown, Fill>(
      (options as z.ZodObject[]).flatMap((option) => {
        const [tag, fill] = [option.shape[discriminator] as z.ZodLiteral | z.ZodEnum, fillerOf(option)];
        return (tag instanceof z.ZodEnum ? tag.options : [tag.value]).map((value) => [value, fill] as const);
      }),
    );
    return (value) => (fills.get((value as Record<string, unknown>)[discriminator]) as Fill)(value);
  }
  if (schema instanceof z.ZodRecord) {
    const fill = fillerOf(schema.valueType);
    if (fill === asGiven) return fill;
    return (record) =>
      Object.fromEntries(
        Object.entries(record as Record<string, unknown>).map(([key, value]) => [key, fill(value)]),
      );
  }
  if (!(schema instanceof z.ZodObject)) return asGiven;
  const fields = Object.entries<z.ZodType>(schema.shape).map(([name, field]) => ({
    name,
    fill: fillerOf(field),
  }));
  return (input) => {
    const filled: Record<string, unknown> = {};
    for (const { name, fill } of fields) {
      const value = fill((input as Record<string, unknown>)[name]);
      if (value !== undefined) filled[name] = value;
    }
    return filled;
  };
}
