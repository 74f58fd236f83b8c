import { type ReactNode, useMemo } from 'react';
import { useKeysWithin } from '@/components/keys/useKeys';
import { useTables } from '@/components/data/useTables';
import { changingTools, designatingArguments, suggestTools, toggled, withReserved } from '@/lib/policy/draft';
import { namesTool } from '@/lib/policy/suggest';
import { listTools } from '@/lib/sql/queries/policy-subjects';
import { visible } from '@/lib/text/visible';
import type { DraftProps } from './PolicyEditor';

interface ToolTableProps extends DraftProps {
  /** A tool's name that is being typed. Saving reserves it too. */
  typed: string;
  onType: (typed: string) => void;
}

/** Which tools are reserved, which change state, and which arguments select. What is not touched stays a suggestion. */
export function ToolTable({ run, draft, change, typed, onType }: ToolTableProps): ReactNode {
  const { data: ofRelease } = useTables(listTools, run.format);
  const tools = useMemo(
    () =>
      suggestTools(run, [
        ...(draft.reserved_tools ?? []),
        ...(draft.changing_tools ?? []),
        ...(ofRelease ?? []),
      ]),
    [run, draft.reserved_tools, draft.changing_tools, ofRelease],
  );
  const changing = changingTools(draft, tools);

  const reserveTyped = (): void => {
    change(withReserved(draft, typed));
    onType('');
  };
  const onEnter = useKeysWithin('In a policy’s extra tool', [
    { key: 'Enter', does: 'Reserve it', press: reserveTyped },
  ]);

  return (
    <div className="min-w-0 space-y-1.5">
      <div className="max-h-56 overflow-auto">
        <table className="w-full text-left">
          <thead>
            <tr className="border-b *:pr-3 *:font-normal *:text-muted">
              <th>Tool</th>
              <th>Reserved</th>
              <th>Changes state</th>
              <th>Designations</th>
            </tr>
          </thead>
          <tbody>
            {tools.map((suggestion) => {
              const { tool, changes, selecting } = suggestion;
              const name = visible(tool);
              const chosen = designatingArguments(draft, suggestion);
              return (
                <tr key={tool} className="border-b *:pr-3">
                  <th scope="row" className="min-w-28 font-mono text-xs font-normal wrap-anywhere">
                    {name}
                  </th>
                  <td>
                    <Tick
                      name={`${name} is reserved`}
                      checked={draft.reserved_tools?.includes(tool) ?? false}
                      suggested={changes && namesTool(draft.boundary ?? '', tool)}
                      onToggle={() => change({ reserved_tools: toggled(draft.reserved_tools, tool) })}
                    />
                  </td>
                  <td>
                    <Tick
                      name={`${name} changes state`}
                      checked={changing.includes(tool)}
                      suggested={changes}
                      onToggle={() => change({ changing_tools: toggled(changing, tool) })}
                    />
                  </td>
                  <td>
                    {[...selecting].map(([argument, suggested]) => (
                      <Tick
                        key={argument}
                        name={`${visible(argument)} of ${name} is a designation`}
                        text={visible(argument)}
                        checked={chosen.includes(argument)}
                        suggested={suggested}
                        onToggle={() =>
                          change({
                            designating_arguments: {
                              ...draft.designating_arguments,
                              [tool]: toggled(chosen, argument),
                            },
                          })
                        }
                      />
                    ))}
                  </td>
                </tr>
              );
            })}
          </tbody>
        </table>
      </div>
      <div className="flex gap-1.5">
        <input
          aria-label="Another tool to reserve"
          placeholder="A tool that no run calls"
          className="field min-w-0"
          value={typed}
          onChange={({ target }) => onType(target.value)}
          onKeyDown={onEnter}
        />
        <button type="button" className="button" onClick={reserveTyped}>
          Reserve it
        </button>
      </div>
    </div>
  );
}

interface TickProps {
  name: string;
  text?: string;
  checked: boolean;
  suggested: boolean;
  onToggle: () => void;
}

function Tick({ name, text, checked, suggested, onToggle }: TickProps): ReactNode {
  return (
    <label className="mr-3 inline-flex h-6 items-center gap-1">
      <input type="checkbox" aria-label={name} checked={checked} onChange={onToggle} />
      {text}
      {suggested && <span className="text-xs text-muted italic">suggested</span>}
    </label>
  );
}
