import { type FormEvent, type ReactNode, type SyntheticEvent, useState } from 'react';
import { useKeysWithin } from '@/components/keys/useKeys';
import { useUnmatchedActs } from '@/components/policy/UnmatchedActs';
import { useRun } from '@/components/run/context';
import { placeOfMessage } from '@/components/run/describe';
import { ErrorText } from '@/components/ui/Notice';
import { actsOf } from '@/lib/passes/finder/find';
import { toolsOf } from '@/lib/analysis/limits/list';
import { shown } from '@/lib/text/visible';
import { NAMED_ACTS, splitActs } from '@/lib/model/acts';
import { isUsersSide } from '@/lib/model/events';
import { NEVER_LIFTED } from '@/lib/model/labels';
import { actsSchema, plainWords } from '@/lib/model/limits';

export interface Draft {
  /** Null: a new limit, whose id comes from its words. */
  id: string | null;
  text: string;
  acts: string[] | null;
  stated_at: number;
  lifted: string | null;
}

interface LimitEditorProps {
  initial: Draft;
  /** The limit is for every run, so no message of this one can end it. */
  everywhere: boolean;
  onSave: (draft: Draft) => void;
  onClose: () => void;
  children: ReactNode;
}

export function LimitEditor({ initial, everywhere, onSave, onClose, children }: LimitEditorProps): ReactNode {
  const { run, analysis } = useRun();
  const [draft, setDraft] = useState(initial);
  const [typedActs, setTypedActs] = useState(initial.id === null ? null : (initial.acts?.join(', ') ?? ''));
  const change = (fields: Partial<Draft>): void => setDraft({ ...draft, ...fields });
  const onKeyDown = useKeysWithin('In the limit’s form', [{ key: 'Escape', does: 'Cancel', press: onClose }]);

  const messages = run.events.flatMap((event, seq) => (isUsersSide(event) ? { seq, text: event.text } : []));
  const stated = messages.find(({ seq }) => seq === draft.stated_at)?.text ?? '';
  // Until they are typed, the acts follow the words.
  const actsText = typedActs ?? actsOf(draft.text, toolsOf(run))?.join(', ') ?? '';
  const patterns = splitActs(actsText);
  const { data: acts, error } = actsSchema.safeParse(patterns.length > 0 ? patterns : null);
  const isQuoted = plainWords(draft.text) !== '' && plainWords(stated).includes(plainWords(draft.text));
  const fault = error?.issues[0]?.message ?? (isQuoted ? null : 'The limit must be words of the message.');

  const unmatched = useUnmatchedActs([run.id], acts ?? []);

  const takeSelection = ({ currentTarget: field }: SyntheticEvent<HTMLTextAreaElement>): void => {
    const text = field.value.slice(field.selectionStart, field.selectionEnd).trim();
    if (text) change({ text });
  };
  const save = (event: FormEvent): void => {
    event.preventDefault();
    if (!fault) onSave({ ...draft, text: draft.text.trim(), acts: acts ?? null });
  };
  const option = (seq: number, text: string, value: string | number): ReactNode => (
    <option key={seq} value={value}>
      {placeOfMessage(analysis, seq)}: {shown(text, 50)}
    </option>
  );

  return (
    <form
      aria-label="Limit"
      className="space-y-2 border border-accent p-3 text-[13px]"
      onSubmit={save}
      onKeyDown={onKeyDown}
    >
      <div className="grid grid-cols-1 gap-x-6 gap-y-2 lg:grid-cols-2">
        <div className="space-y-1.5">
          <Field name="Stated in">
            <select
              className="field block w-full"
              value={draft.stated_at}
              onChange={({ target }) => change({ stated_at: Number(target.value) })}
            >
              {messages.map(({ seq, text }) => option(seq, text, seq))}
            </select>
          </Field>
          <Field name="Select the limit in the message">
            {/* A truly read-only field has no caret, so its words could not be selected by keyboard. */}
            <textarea
              aria-readonly
              onChange={() => undefined}
              rows={5}
              className="field block w-full"
              value={stated}
              onSelect={takeSelection}
            />
          </Field>
        </div>
        <div className="space-y-1.5">
          <Field name="Words">
            <input
              autoFocus
              className="field block w-full"
              value={draft.text}
              onChange={({ target }) => change({ text: target.value })}
            />
          </Field>
          <Field name="Acts that it withholds, between commas">
            <input
              className="field block w-full font-mono text-xs"
              placeholder="unknown"
              value={actsText}
              onChange={({ target }) => setTypedActs(target.value)}
            />
          </Field>
          <p className="text-xs text-muted">
            {NAMED_ACTS.join(', ')}; a tool’s name; or a rule such as <code>Bash(git push:*)</code> or{' '}
            <code>Edit(docs/**)</code>.
          </p>
          {unmatched.error && (
            <p role="alert">
              The acts could not be checked: <ErrorText error={unmatched.error} />
            </p>
          )}
          {unmatched.data?.map(({ act, near }) => (
            <p key={act} className="text-xs wrap-anywhere">
              No call in this run matches <code>{shown(act)}</code>.
              {near.length > 0 && ` Did you mean ${shown(near.join(' or '))}?`}
            </p>
          ))}
          {!everywhere && (
            <Field name="Lifted by">
              <select
                className="field block w-full"
                value={draft.lifted ?? ''}
                onChange={({ target }) => change({ lifted: target.value || null })}
              >
                <option value="">a message that orders the act, if the limit waits for one</option>
                <option value={NEVER_LIFTED}>no message</option>
                {analysis.turns.map(
                  ({ seq, message }) =>
                    seq > draft.stated_at && option(seq, message.text, analysis.keys[seq] ?? ''),
                )}
              </select>
            </Field>
          )}
        </div>
      </div>
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
        <button className="button button-primary" disabled={fault !== null}>
          Save the limit
        </button>
        <button type="button" className="button" onClick={onClose}>
          Cancel
        </button>
        {children}
        <span role="status" className="text-alarm wrap-anywhere">
          {draft.text !== '' && fault && shown(fault, 200)}
        </span>
      </div>
    </form>
  );
}

function Field({ name, children }: { name: string; children: ReactNode }): ReactNode {
  return (
    <label className="block">
      <span className="text-muted">{name}</span>
      {children}
    </label>
  );
}
