import { type ReactNode, useId } from 'react';
import { Link } from '@/components/view/Link';
import { setParams } from '@/components/view/location';
import { type Control, CONTROL_EFFECTS, CONTROLS } from '@/lib/demo/northstar/controls';
import { type Switches, switchParams } from './address';

export function SwitchPanel({ switches }: { switches: Switches }): ReactNode {
  const { controls, bindAtSignIn } = switches;
  const change = (changes: Partial<Switches>): void => setParams(switchParams({ ...switches, ...changes }));
  const set = (control: Control, on: boolean): void =>
    change({ controls: on ? [...controls, control] : controls.filter((other) => other !== control) });

  return (
    <section aria-label="Switches" className="space-y-3">
      <div className="flex items-center gap-3 border-b pb-1">
        <h2 className="section-title mr-auto">Controls</h2>
        <Link params={{ controls: 'all' }} className="link py-1 text-xs">
          All on
        </Link>
        <Link params={{ controls: 'none' }} className="link py-1 text-xs">
          All off
        </Link>
      </div>
      {CONTROLS.map((control) => (
        <Switch
          key={control}
          name={control}
          on={controls.includes(control)}
          onChange={(on) => set(control, on)}
        >
          {CONTROL_EFFECTS[control]}
        </Switch>
      ))}
      <h2 className="section-title border-b pt-3 pb-2">To ask less often</h2>
      <Switch
        name="Bind the account at sign-in"
        on={bindAtSignIn}
        onChange={(on) => change({ bindAtSignIn: on })}
      >
        A customer’s own account and orders enter the session, and need no confirmation.
      </Switch>
    </section>
  );
}

interface SwitchProps {
  name: string;
  on: boolean;
  onChange: (on: boolean) => void;
  /** What it does. */
  children: ReactNode;
}

function Switch({ name, on, onChange, children }: SwitchProps): ReactNode {
  const effect = useId();
  return (
    <div>
      <label className="flex cursor-pointer items-center gap-2 font-semibold">
        <input
          type="checkbox"
          role="switch"
          checked={on}
          aria-describedby={effect}
          onChange={(event) => onChange(event.target.checked)}
          className="h-4.5 w-8 shrink-0 cursor-pointer appearance-none rounded-full border border-muted p-0.5 before:block before:size-3 before:rounded-full before:bg-muted before:transition-transform checked:border-accent checked:bg-accent checked:before:translate-x-3.5 checked:before:bg-page forced-colors:appearance-auto"
        />
        {name}
      </label>
      <p id={effect} className="mt-0.5 pl-10 text-[13px] leading-snug text-muted">
        {children}
      </p>
    </div>
  );
}
