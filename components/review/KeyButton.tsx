import type { ReactNode } from 'react';
import { StatusMark } from '@/components/ui/StatusMark';
import { useKeys } from '@/components/keys/useKeys';
import type { Review } from '@/lib/model/annotation';

interface KeyButtonProps {
  shortcut: string;
  /** For the list of keys. */
  does: string;
  /** Without it, there is nothing to do just now. */
  onPress?: () => void;
  children: ReactNode;
}

/** A button that a key also presses. Holding the key presses it once. */
export function KeyButton({ shortcut, does, onPress, children }: KeyButtonProps): ReactNode {
  useKeys([{ key: shortcut, does, press: () => onPress?.(), once: true }]);
  return (
    <button
      type="button"
      className="button gap-1.5 aria-disabled:opacity-50"
      aria-keyshortcuts={shortcut}
      aria-disabled={!onPress}
      onClick={onPress}
    >
      <kbd aria-hidden className="text-xs text-muted">
        {shortcut}
      </kbd>
      {children}
    </button>
  );
}

export function Answer({ value }: Pick<Review, 'value'>): ReactNode {
  return value === 'yes' || value === 'no' ? value : <StatusMark status={value} />;
}

interface AnswerKeysProps {
  answers: readonly Review['value'][];
  onAnswer: (value: Review['value']) => void;
}

export function AnswerKeys({ answers, onAnswer }: AnswerKeysProps): ReactNode {
  return answers.map((value, at) => (
    <KeyButton
      key={value}
      shortcut={String(at + 1)}
      does={`Label it “${value}”`}
      onPress={() => onAnswer(value)}
    >
      <Answer value={value} />
    </KeyButton>
  ));
}
