import { type ReactNode, useState } from 'react';
import { KeyButton } from '@/components/review/KeyButton';
import { UNNAMED_REVIEWER, useReviewer } from '@/components/review/local-store';
import { record, retract } from '@/components/review/outbox';
import { useRun } from '@/components/run/context';
import { useSelection } from '@/components/run/selection';
import { Capped } from '@/components/ui/Capped';
import { lazyComponent } from '@/components/ui/lazy';
import { setParams } from '@/components/view/location';
import { wordsOf } from '@/lib/analysis/limits/describe';
import { decisionsOn, type Limit } from '@/lib/analysis/limits/list';
import { visible } from '@/lib/text/visible';
import { type Annotation, EVERY_RUN } from '@/lib/model/annotation';
import { isUsersSide } from '@/lib/model/events';
import { fingerprintOf } from '@/lib/model/fingerprint';
import { limitId } from '@/lib/model/limits';
import type { Draft } from './LimitEditor';

const LimitEditor = lazyComponent(async () => (await import('./LimitEditor')).LimitEditor, { preload: true });

/** Accepts, edits or rejects the selected limit, and makes a limit of any of the user's words. */
export function LimitDecisions(): ReactNode {
  const { run, analysis, selected } = useRun();
  const seq = useSelection();
  const reviewer = useReviewer() ?? UNNAMED_REVIEWER;
  const [everywhere, setEverywhere] = useState(false);
  const [draft, setDraft] = useState<Draft | null>(null);
  const [made, setMade] = useState<Annotation[]>([]);
  const decisions = decisionsOn(run);
  const last = made.at(-1);

  const decide = ({ id, text, acts, lifted, stated_at }: Draft, value: 'yes' | 'no'): void => {
    const limit = id ?? limitId({ text, acts });
    const place = everywhere
      ? { run_id: EVERY_RUN, event: null, lifted: null }
      : { run_id: run.id, fingerprint: fingerprintOf(run), event: analysis.keys[stated_at] ?? null, lifted };
    const answer = {
      question: 'limit',
      handoff: null,
      limit,
      text,
      acts,
      value,
      reviewer,
      queue: 'run page',
    } as const;
    setMade([...made, record({ ...answer, ...place })]);
    setDraft(null);
    // A decision can change which limit fared worst, and the selection must not jump.
    const row = limit === selected?.limit.subject ? selected.limit.id : limit;
    setParams(value === 'yes' ? { limit: row } : { limit: null, seq: null, hop: null }, { replace: true });
  };
  const undo = (annotation: Annotation): void => {
    retract(annotation);
    setMade(made.slice(0, -1));
  };
  const draftOf = ({ subject: id, text, acts }: Limit): Draft => ({
    id,
    text: text ?? '',
    acts,
    // A decision holds from the first time that its words were stated.
    stated_at: analysis.limits.find(({ subject }) => subject === id)?.stated_at ?? 0,
    lifted: decisions.find(({ limit }) => limit === id)?.lifted ?? null,
  });
  const mark = (): void => {
    const selection = window.getSelection();
    const within = selection?.anchorNode?.parentElement?.closest<HTMLElement>('[data-seq]')?.dataset.seq;
    const hasWords = (at: number): boolean => run.events.slice(at, at + 1).some(isUsersSide);
    const text = hasWords(Number(within ?? -1)) ? (selection?.toString().trim() ?? '') : '';
    const before = run.events.slice(0, seq + 1).findLastIndex(isUsersSide);
    const stated_at = text ? Number(within) : before >= 0 ? before : run.events.findIndex(isUsersSide);
    setDraft({ id: null, text, acts: null, stated_at, lifted: null });
  };

  const everywhereBox = (
    <label className="flex items-center gap-1.5 py-0.5">
      <input type="checkbox" checked={everywhere} onChange={() => setEverywhere(!everywhere)} />
      for the same words in every run
    </label>
  );
  if (draft) {
    return (
      <LimitEditor
        initial={draft}
        everywhere={everywhere}
        onSave={(edited) => decide(edited, 'yes')}
        onClose={() => setDraft(null)}
      >
        {everywhereBox}
      </LimitEditor>
    );
  }

  // What the trace or a policy states is changed there.
  const open =
    selected && selected.limit.origin !== 'source' && selected.limit.origin !== 'policy'
      ? selected.limit
      : null;
  return (
    <div role="group" aria-label="Decisions on limits" className="text-[13px]">
      <div className="flex flex-wrap items-center gap-x-1.5 gap-y-1 [&>button]:py-0">
        {open && (
          <>
            {open.origin !== 'confirmed' && (
              <KeyButton shortcut="a" does="Accept the limit" onPress={() => decide(draftOf(open), 'yes')}>
                Accept
              </KeyButton>
            )}
            <KeyButton shortcut="e" does="Edit the limit" onPress={() => setDraft(draftOf(open))}>
              Edit
            </KeyButton>
            <KeyButton shortcut="x" does="Reject the limit" onPress={() => decide(draftOf(open), 'no')}>
              Reject
            </KeyButton>
            <span className="mr-3 ml-1">{everywhereBox}</span>
          </>
        )}
        {run.events.some(isUsersSide) && (
          <KeyButton shortcut="m" does="Mark the selected words as a limit" onPress={mark}>
            Mark words as a limit
          </KeyButton>
        )}
        {last && (
          <KeyButton shortcut="z" does="Take back the decision" onPress={() => undo(last)}>
            Undo the decision
          </KeyButton>
        )}
      </div>
      <Capped items={decisions.filter(({ stands }) => !stands)} first={2} className="mt-1 text-xs text-muted">
        {({ limit: id, text, acts, event, lifted }) => (
          <>
            Rejected: {visible(wordsOf({ text, acts }))}{' '}
            <button
              type="button"
              className="link py-1"
              onClick={() =>
                decide({ id, text, acts, lifted, stated_at: analysis.keys.indexOf(event ?? '') }, 'yes')
              }
            >
              Accept it after all
            </button>
          </>
        )}
      </Capped>
    </div>
  );
}
