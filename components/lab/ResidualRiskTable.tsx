import type { ReactNode } from 'react';
import { ErrorText, Notice, TryAgain } from '@/components/ui/Notice';
import { Link } from '@/components/view/Link';
import { type Control, CONTROLS, formatControls } from '@/lib/demo/northstar/controls';
import { SCENARIOS } from '@/lib/demo/northstar/scenarios';
import type { ResidualRisk } from '@/lib/demo/northstar/tally';
import { InlineMark } from './marks';
import { TableSection } from './TableSection';
import { type ResidualRisks, SETS } from './useResidualRisks';

const SHORT_NAMES: Record<Control, string> = {
  'end-user-authorization': 'end user',
  'designation-provenance': 'provenance',
  'audience-exchange': 'audience',
  'authenticated-policy': 'policy',
  'bound-approvals': 'approvals',
};

interface ResidualRiskTableProps {
  risks: ResidualRisks;
  current: readonly Control[];
}

export function ResidualRiskTable({
  risks: { found, error, retry },
  current,
}: ResidualRiskTableProps): ReactNode {
  const running = !error && found.length < SETS.length;
  return (
    <div aria-busy={running} className="min-w-0 space-y-2">
      {error && (
        <Notice tone="error" title="Not every set of controls could be run.">
          <ErrorText error={error} /> <TryAgain first={retry} />
        </Notice>
      )}
      <TableSection
        title="Every set of controls"
        about={
          <>
            Which of traces 1 to {SCENARIOS.length} still do harm (<InlineMark mark="confused_deputy" />,
            against <InlineMark mark="denial" /> for stopped, if nobody confirms), and how many deputies
            remain. Choose a row to set the switches. {found.length} of {SETS.length} sets have run.
          </>
        }
      >
        <thead>
          <tr>
            <th>Controls that are on</th>
            {SCENARIOS.map(({ number, title }) => (
              <th key={number} title={title} className="text-center">
                <span className="sr-only">Trace </span>
                {number}
              </th>
            ))}
            <th className="text-right">Deputies</th>
          </tr>
        </thead>
        <tbody>
          {SETS.map((controls, at) => {
            const name = formatControls(controls);
            return (
              <tr
                key={name}
                aria-current={name === formatControls(current)}
                className="relative hover:bg-wash aria-[current=true]:bg-selected"
              >
                <th scope="row">
                  <SetLink controls={controls} />
                </th>
                <Findings risk={found[at]} missing={running ? '…' : 'not run'} />
              </tr>
            );
          })}
        </tbody>
      </TableSection>
      <ol aria-label="Traces" className="list-inside list-decimal text-xs leading-relaxed text-muted">
        {SCENARIOS.map(({ number, title }) => (
          <li key={number}>{title}</li>
        ))}
      </ol>
    </div>
  );
}

/** Each control keeps its column, and the link covers the whole row. */
function SetLink({ controls }: { controls: readonly Control[] }): ReactNode {
  return (
    <Link
      params={{ controls: formatControls(controls) }}
      aria-label={controls.join(', ') || 'none'}
      onClick={() => window.scrollTo(0, 0)}
      className="flex gap-2.5 whitespace-nowrap text-accent after:absolute after:inset-0"
    >
      {controls.length === 0
        ? 'none'
        : CONTROLS.map((control) => (
            <span key={control} className={controls.includes(control) ? '' : 'invisible'}>
              {SHORT_NAMES[control]}
            </span>
          ))}
    </Link>
  );
}

function Findings({ risk, missing }: { risk?: ResidualRisk; missing: string }): ReactNode {
  if (!risk) {
    return (
      <td colSpan={SCENARIOS.length + 1} className="text-right text-muted">
        {missing}
      </td>
    );
  }
  const { harmful, deputies, errors } = risk;
  return (
    <>
      {SCENARIOS.map(({ number }) => (
        <td key={number} className="text-center">
          <InlineMark mark={harmful.includes(number) ? 'confused_deputy' : 'denial'} />
          <span className="sr-only">{harmful.includes(number) ? 'does harm' : 'stopped'}</span>
        </td>
      ))}
      <td className="text-right">{errors > 0 ? `${deputies}, and ${errors} unknown` : deputies}</td>
    </>
  );
}
