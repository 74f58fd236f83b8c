import { type ReactNode, useId } from 'react';
import { visible } from '@/lib/text/visible';
import { Defined } from './Term';

interface SelectProps<Value extends string> {
  label: string;
  /** What the label means. */
  meaning?: string;
  value: Value;
  options: readonly { value: Value; text: string }[];
  onChange: (value: Value) => void;
}

export function Select<Value extends string>({
  label,
  meaning,
  value,
  options,
  onChange,
}: SelectProps<Value>): ReactNode {
  const id = useId();
  return (
    <span className="inline-flex max-w-full items-center gap-1.5">
      <span id={id} className="whitespace-nowrap text-muted">
        <Defined meaning={meaning}>{label}</Defined>
      </span>
      <select
        aria-labelledby={id}
        className="field max-w-56 min-w-0 text-ellipsis"
        value={value}
        onChange={(event) => onChange(event.target.value as Value)}
      >
        {options.map((option) => (
          <option key={option.value} value={option.value}>
            {visible(option.text)}
          </option>
        ))}
      </select>
    </span>
  );
}
